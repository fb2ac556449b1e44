package solving;

/** A branch that only overflow reaches. */
public final class Overflow {
    private Overflow() {}

    public static int totalPrice(int quantity, int unitPrice) {
        if (quantity < 1 || quantity > 50_000 || unitPrice < 1 || unitPrice > 50_000) {
            throw new IllegalArgumentException("out of range");
        }
        int total = quantity * unitPrice;
        if (total < 0) {
            throw new ArithmeticException("the total is too large");
        }
        return total;
    }
}
