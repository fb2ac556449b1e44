package compiling;

import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Overloads that null, boxing, varargs or a lambda make ambiguous. */
public class Overloads {
    private final int kind;

    public Overloads(String text) {
        kind = text == null ? 0 : 1;
    }

    public Overloads(int[] numbers) {
        kind = numbers == null ? 2 : 3;
    }

    public int kind() {
        return kind;
    }

    public static int of(Object value) {
        return value == null ? 1 : -1;
    }

    public static int of(String value) {
        return value == null ? 2 : -2;
    }

    public static int of(Integer value) {
        return value == null ? 3 : -3;
    }

    public static int of(int value) {
        return value < 0 ? 4 : -4;
    }

    public static int of(long value) {
        return value < 0 ? 5 : -5;
    }

    public static int of(short value) {
        return value < 0 ? 6 : -6;
    }

    public static int of(char value) {
        return value == 'x' ? 7 : -7;
    }

    public static int of(Long value) {
        return value == null ? 8 : -8;
    }

    public static int pair(int first, Object second) {
        return first < 0 ? 9 : -9;
    }

    public static int pair(Object first, int second) {
        return second < 0 ? 10 : -10;
    }

    public static int pair(Integer first, Integer second) {
        return first < 0 ? 11 : -11;
    }

    public static int all(int... values) {
        return values == null ? 12 : -12;
    }

    public static int all(Object... values) {
        return values == null ? 13 : -13;
    }

    public static int all(String first, Object... rest) {
        return rest.length == 0 ? 14 : -14;
    }

    public static int only(Object... values) {
        return values == null || values.length == 1 && values[0] == null ? 15 : -15;
    }

    public static int run(Supplier<String> source) {
        return source.get() == null ? 16 : -16;
    }

    public static int run(IntSupplier source) {
        return source.getAsInt() == 0 ? 17 : -17;
    }

    public static Boolean boxedBoolean(boolean present) {
        return present ? Boolean.valueOf(true) : null;
    }

    public static Character boxedCharacter(boolean present) {
        return present ? Character.valueOf('c') : null;
    }

    public static Long boxedLong(boolean present) {
        return present ? Long.valueOf(1L) : null;
    }

    public static Double boxedDouble(boolean present) {
        return present ? Double.valueOf(0.1) : null;
    }

    public static Float boxedFloat(boolean present) {
        return present ? Float.valueOf(0.1f) : null;
    }

    public static Byte boxedByte(boolean present) {
        return present ? Byte.valueOf((byte) 1) : null;
    }
}
