package shop;

public class Banner {
    public static String text() {
        return "``` @everyone <b>\n# Sale";
    }
}
