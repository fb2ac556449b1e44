package compiling;

/** Takes arguments that can outgrow a method or a constant. */
public class Large {
    public static long count(long[] values) {
        return values.length;
    }

    public static long length(String text) {
        return text.length();
    }
}
