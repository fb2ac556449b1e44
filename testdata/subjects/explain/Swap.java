package explain;

/** Swaps two numbers without a third, and then checks their order in one of two ways. */
public final class Swap {
    private Swap() {}

    public static int byComparing(int x, int y) {
        if (x > y) {
            x = x + y;
            y = x - y;
            x = x - y;
            if (x > y) {
                throw new IllegalStateException("still out of order: " + x + ", " + y);
            }
        }
        return x;
    }

    public static int bySubtracting(int x, int y) {
        if (x > y) {
            x = x + y;
            y = x - y;
            x = x - y;
            if (x - y > 0) {
                throw new IllegalStateException("still out of order: " + x + ", " + y);
            }
        }
        return x;
    }
}
