package flaky;

import java.util.HashMap;
import java.util.Map;

/** State that outlives a test. */
public class Statics {
    private static final Map<String, Integer> ENTRIES = new HashMap<>();
    private static int issued;
    private static boolean loud;
    private static boolean locked;

    public static int unstableTicket(boolean twice) {
        return issued += twice ? 2 : 1;
    }

    public static void setLoud(int level) {
        loud = level > 3;
    }

    public static String greeting(boolean formal) {
        return (formal ? "Good day" : "Hi") + (loud ? "!" : ".");
    }

    public static void register(boolean first) {
        ENTRIES.put(first ? "first" : "second", 1);
    }

    public static int unstableCount(boolean doubled) {
        return ENTRIES.size() * (doubled ? 2 : 1);
    }

    public static void lock(boolean gently) {
        if (locked) {
            throw new IllegalStateException();
        }
        locked = true;
        issued += gently ? 0 : 1;
    }

    public static int twice(int value) {
        return value < 0 ? -1 : 42;
    }
}
