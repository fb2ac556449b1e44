package blame.blameless;

public class Billing {
    @interface Autowired {}

    @interface Value {}

    @interface PostConstruct {}

    public interface Rates {
        int of(String country);
    }

    @Autowired private Rates rates;
    @Value private int instalments;
    private int[] totals;

    @PostConstruct
    void start() {
        totals = new int[1];
    }

    public int tax(String country, int net) {
        return rates.of(country) > 20 ? net / 4 : net / 5;
    }

    public int instalment(int price) {
        return price / instalments;
    }

    public boolean isSplit() {
        return instalments > 1;
    }

    public int total() {
        return totals[0];
    }
}
