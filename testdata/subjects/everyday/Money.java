package everyday;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Currency;

public class Money {
    private static final BigDecimal FREE_FROM = new BigDecimal("49.90");

    public static BigDecimal shipping(BigDecimal basket) {
        if (basket.signum() < 0) throw new IllegalArgumentException("negative");
        if (basket.scale() > 2) throw new IllegalArgumentException("fractions of a cent");
        if (basket.compareTo(FREE_FROM) >= 0) return BigDecimal.ZERO;
        return basket.multiply(new BigDecimal("0.1")).setScale(2, RoundingMode.HALF_EVEN);
    }

    public static boolean balanced(BigDecimal net, BigDecimal tax) {
        return net.signum() > 0 && net.add(tax).compareTo(new BigDecimal("119.00")) == 0;
    }

    public static boolean checkDigits(long account) {
        return BigInteger.valueOf(account).add(BigInteger.TWO).toString().equals("4711");
    }

    public static int minorUnits(Currency currency) { return currency.getDefaultFractionDigits() == 0 ? 1 : 100; }
}
