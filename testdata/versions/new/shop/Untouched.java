package shop;

public class Untouched {
    public int twice(int number) {
        return 2 * number;
    }
}
