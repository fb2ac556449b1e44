package app;

/** Injected through private fields, one of them inherited. */
public class Refunds extends Audited {
    public interface Sales {
        int paidCents(String order);
    }

    @Autowired private Sales sales;
    @Value("${refund.cap}") private int cap;
    private StringBuilder journal;

    @PostConstruct
    void open() {
        journal = new StringBuilder();
    }

    public int refund(String order, int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("cents");
        }
        int paid = sales.paidCents(order);
        if (cents > paid) {
            audit(order);
            return paid;
        }
        return cents > cap ? cap : cents;
    }

    public boolean note(String text) {
        return journal.append(text).length() > 3;
    }
}
