package large;

public class Layout {
    public static boolean hasWidth(Table table) {
        return table != null && table.find(Key.WIDTH) != null;
    }
}
