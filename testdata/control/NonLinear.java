package control;

/** Conditions whose circuits keep Z3 busy, or would take it hundreds of megabytes. */
public class NonLinear {
    public static int scramble(long a, long b, long c) {
        long product = a * b ^ (c * a >>> 3);
        long rest = (b * c) % (a | 5);
        return ((product ^ 23_757_071_288L) | (rest ^ 1_234_567)) == 0 ? 1 : 0;
    }

    public static int mix(long x, long y) {
        for (int i = 0; i < 6; i++) {
            x = x * y + (x >>> 29);
            y = y / (x | 1) + y % (x | 3) * x;
        }
        return x == 0x1234567812345678L ? 1 : 0;
    }
}
