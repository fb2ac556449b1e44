package criteria;

public class Digits {
    public static int count(int number) {
        int digits = 0;
        while (number > 0) {
            number /= 10;
            digits++;
        }
        return digits;
    }
}
