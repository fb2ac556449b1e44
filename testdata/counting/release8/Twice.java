package counting;

import java.math.BigInteger;

/** {@code BigInteger.TWO} came with Java 9. */
public class Twice {
    public static BigInteger two() {
        return BigInteger.valueOf(2);
    }

    public static BigInteger ten() {
        return BigInteger.valueOf(10);
    }

    public static boolean isTwo(BigInteger number) {
        return number.intValue() == 2;
    }
}
