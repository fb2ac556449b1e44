package flaky;

import java.util.HashMap;
import java.util.Map;

/** Static state that no test can observe, and that must cost no assertion. */
public class Cached {
    private static final Map<Integer, String> NAMES = new HashMap<>();
    private static int[] squares;

    public static int square(boolean large) {
        if (squares == null) {
            squares = new int[] {0, 1, 4, 9};
        }
        return squares[large ? 3 : 2];
    }

    public static String name(boolean large) {
        return NAMES.computeIfAbsent(large ? 1000 : 1, key -> "n" + key);
    }
}
