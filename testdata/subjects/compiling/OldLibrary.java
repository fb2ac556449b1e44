package compiling;

/** Meets members and types that the JDK has gained since Java 8. */
public class OldLibrary {
    public static StringBuilder fill(StringBuilder text, boolean twice) {
        return twice ? text.append("ab") : text.append('a');
    }

    public static boolean isBlank(CharSequence text) {
        return text.length() == 0;
    }

    public static int depth(Class<?> type) {
        return type.getSuperclass() == null ? 0 : 1;
    }

    public static int kind(Comparable<String> value) {
        return value instanceof String ? 1 : 0;
    }
}
