package shared;

import java.util.ArrayList;
import java.util.List;

/** State that a test can change and cannot put back. */
public class Hidden {
    private static final List<String> NAMES = new ArrayList<>();
    private static final int[] SLOTS = new int[2];
    private static int level;
    private static int half = 4;
    private static String title;
    private static boolean locked;

    public static void forbiddenRaise(int by) {
        level += by + 1;
    }

    public static void forbiddenReset() {
        level = 0;
    }

    public static int level() {
        return level;
    }

    public static void forbiddenRegister(String name) {
        NAMES.add(name);
    }

    public static int names() {
        return NAMES.size();
    }

    public static void forbiddenFill(int value) {
        SLOTS[0] = value;
    }

    public static int slot() {
        return SLOTS[0];
    }

    /** The getter does not return what the setter takes. */
    public static void setHalf(int value) {
        half = value;
    }

    public static int getHalf() {
        return half * 2;
    }

    /** The setter refuses the first value. */
    public static void setTitle(String text) {
        title = text.trim();
    }

    public static String getTitle() {
        return title;
    }

    public static void forbiddenLock() {
        if (locked) {
            throw new IllegalStateException();
        }
        locked = true;
    }

    public static int pure(int value) {
        return value < 0 ? -1 : 42;
    }
}
