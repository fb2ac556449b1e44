package shop;

public class Banner {
    public static String text() {
        return "`[x](y)\u001b[2J";
    }
}
