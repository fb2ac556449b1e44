package shop;

public class Tax {
    public static int rate() {
        return 19;
    }
}
