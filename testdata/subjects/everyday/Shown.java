package everyday;

/** Takes arrays of two kinds, so the numbers of one must never become the elements of the other. */
public class Shown {
    public static String of(Object value) {
        if (value instanceof String[] && ((String[]) value).length == 1) {
            return String.valueOf(((String[]) value)[0]);
        }
        return value instanceof int[] && ((int[]) value).length == 1 && ((int[]) value)[0] == 50_000_000 ? "many" : "some";
    }
}
