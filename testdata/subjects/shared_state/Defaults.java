package shared;

public class Defaults {
    private static String encoding;
    private static int width = 80;

    public static void setEncoding(String name) {
        encoding = name;
    }

    public static String getEncoding() {
        return encoding;
    }

    public static void setWidth(int columns) {
        if (columns < 10) {
            throw new IllegalArgumentException("narrow");
        }
        width = columns;
    }

    public static int getWidth() {
        return width;
    }

    public String header(String title) {
        if (title.length() > width) {
            return title.substring(0, width);
        }
        return encoding == null ? title : title + ";" + encoding;
    }
}
