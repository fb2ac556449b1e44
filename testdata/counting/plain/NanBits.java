package counting;

public class NanBits {
    public static int ofDouble(double x) {
        if (!Double.isNaN(x)) return 0;
        return Double.doubleToRawLongBits(x) < 0 ? -1 : 1;
    }

    public static int ofFloat(Float x) {
        if (!x.isNaN()) return 0;
        return Float.floatToRawIntBits(x) == 0x7fc01234 ? 2 : 1;
    }

    public static int ofElement(double[] xs) {
        return Double.doubleToRawLongBits(xs[0]) == 0x7ff8000000000007L ? 2 : 1;
    }
}
