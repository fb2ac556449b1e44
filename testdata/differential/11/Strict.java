import java.util.*;
import java.util.function.DoubleUnaryOperator;

public class Strict {
    /** A hash of the function's bits at special points, and at random ones of many sizes. */
    static long digest(DoubleUnaryOperator function) {
        return digest(function, 1500);
    }

    static long digest(DoubleUnaryOperator function, int points) {
        Random random = new Random(1);
        long hash = 0;
        for (double x : new double[] {0, -0.0, 1, -1, 1e-310, Math.PI, Math.PI / 2, 1 + 1e-9, 710, 1000, Double.NaN, 1 / 0.0}) {
            hash = hash * 31 + Double.hashCode(function.applyAsDouble(x));
        }
        for (int i = 0; i < points; i++) {
            double x = (random.nextDouble() - 0.3) * (1 << i % 14) / 8;
            hash = hash * 31 + Double.hashCode(function.applyAsDouble(x));
        }
        return hash;
    }

    public static Object sin() { return digest(StrictMath::sin); }
    public static Object cos() { return digest(StrictMath::cos); }
    public static Object hugeSin() { return digest(x -> StrictMath.sin(x * 1e6) + StrictMath.sin(x * 1e305), 100); }
    public static Object hugeCos() { return digest(x -> StrictMath.cos(Math.scalb(x, (int) (x * 1e4) & 1023)), 200); }
    public static Object tan() { return digest(StrictMath::tan); }
    public static Object asin() { return digest(StrictMath::asin); }
    public static Object acos() { return digest(StrictMath::acos); }
    public static Object atan() { return digest(StrictMath::atan); }
    public static Object atan2() { return digest(x -> StrictMath.atan2(x, 1 - x)); }
    public static Object sinh() { return digest(StrictMath::sinh); }
    public static Object cosh() { return digest(StrictMath::cosh); }
    public static Object tanh() { return digest(StrictMath::tanh); }
    public static Object exp() { return digest(StrictMath::exp); }
    public static Object expm1() { return digest(StrictMath::expm1); }
    public static Object log() { return digest(StrictMath::log); }
    public static Object log10() { return digest(StrictMath::log10); }
    public static Object log1p() { return digest(StrictMath::log1p); }
    public static Object pow() { return digest(x -> StrictMath.pow(x, 1.5)); }
    public static Object remainder() { return digest(x -> StrictMath.IEEEremainder(x, 0.4)); }
    public static Object rounding() { return digest(x -> Math.rint(x) + Math.floor(x) * Math.ceil(x) + Math.round(x) + Math.sqrt(x)); }
}
