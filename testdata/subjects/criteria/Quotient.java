package criteria;

public class Quotient {
    public static int of(int dividend, int divisor) {
        int quotient;
        try {
            quotient = dividend / divisor;
        } catch (ArithmeticException e) {
            quotient = 0;
        }
        return quotient;
    }

    public static int staged(int divisor, int offset) {
        int value = 0;
        try {
            value = 100;
            value = value / divisor + offset;
            value = value - offset;
        } catch (ArithmeticException e) {
            return value;
        }
        return value;
    }
}
