package shop;

public class Meter {
    private int total;
    private int readings;

    /** The new version forgets to count a zero, which only a later call shows. */
    public void read(int amount) {
        total += amount;
        readings += amount == 0 ? 0 : 1;
    }

    public String summary(boolean isLong) {
        return isLong ? total + " in " + readings : "" + total;
    }

    /** No constant of either version is the one input on which they differ. */
    public static int band(int code) {
        return code * 7 + 3 >= 63_899 ? 2 : 1;
    }

    public static int share(int amount, int people) {
        return amount / people;
    }

    public static int halvings(int amount) {
        int count = 0;
        for (int rest = amount; rest > 0 || rest == -5 || rest < 0 && rest != amount; rest >>= 1) {
            count++;
        }
        return count;
    }
}
