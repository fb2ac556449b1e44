package shop;

public class Till {
    public static int net(int cents) {
        return cents < 0 ? 0 : cents;
    }

    public static int gross(int cents) {
        return cents + Tax.rate();
    }
}
