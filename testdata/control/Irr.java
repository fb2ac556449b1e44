package control;

/** Newton's method, whose conditions keep the numeric search busy for minutes. */
public class Irr {
    public static double irr(double price, double pay, int years) {
        double rate = 0.1;
        for (int round = 0; round < 20; round++) {
            double value = -price;
            double slope = 0;
            double growth = 1;
            for (int year = 1; year <= Math.min(years, 12); year++) {
                growth *= 1 + rate;
                value += pay / growth;
                slope -= year * pay / (growth * (1 + rate));
            }
            if (Math.abs(slope) < 1e-12) return Double.NaN;
            double next = rate - value / slope;
            if (Math.abs(next - rate) < 1e-10) return next;
            rate = next;
        }
        throw new ArithmeticException();
    }
}
