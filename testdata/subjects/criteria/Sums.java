package criteria;

public class Sums {
    public static int add(int a, int b) {
        return a + b;
    }

    public static long scale(long a) {
        return a * 1000;
    }

    public static long area(long width, long height) {
        return width * height;
    }

    public static int negate(int a) {
        return -a;
    }

    public static int divide(int a, int b) {
        return (a ^ 123456) / b;
    }

    /** Cannot overflow. */
    public static int addBytes(byte a, byte b) {
        return a + b;
    }
}
