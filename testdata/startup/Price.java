public class Price {
    private Price() {}

    public static String label(String name, int count, double price) {
        return String.format("%d x %s: %,.2f", count, name, price);
    }
}
