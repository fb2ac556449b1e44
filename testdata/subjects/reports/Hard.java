package reports;

public class Hard {
    /** Needs the factors of a product of two large primes. */
    public static boolean factors(int a, int b) {
        if ((long) a * b == 1_000_000_007L * 998_244_353L) {
            return true;
        }
        return false;
    }
}
