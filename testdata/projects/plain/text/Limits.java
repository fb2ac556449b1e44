package text;

public class Limits {
    public static boolean fits(int length) {
        return length <= 80;
    }
}
