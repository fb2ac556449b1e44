package shop.pricing;

public final class Discount {
    private Discount() {}

    public static int percentFor(int items) {
        return items >= 10 ? 20 : 0;
    }
}
