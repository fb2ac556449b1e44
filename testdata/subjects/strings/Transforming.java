package strings;

import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** One branch for each way to make a string from another. No literal is itself an answer. */
public final class Transforming {
    private static final String WORD = new StringBuilder("nretnal").reverse().toString();

    private Transforming() {}

    public static int part(String text) {
        return text.substring(2, 9).equals(WORD) ? 1 : 0;
    }

    public static int afterColon(String text) {
        return text.substring(text.indexOf(':') + 1).equals(WORD) && text.charAt(0) != 'l' ? 1 : 0;
    }

    public static int trimmed(String text) {
        return text.trim().equals(WORD) && text.length() == 10 ? 1 : 0;
    }

    public static int blank(String text) {
        return text.length() > 5 && text.trim().isEmpty() ? 1 : 0;
    }

    public static int field(String text) {
        return text.split(",")[1].equals(WORD) ? 1 : 0;
    }

    public static int lower(String text) {
        return text.toLowerCase(Locale.ROOT).equals(WORD) && text.charAt(3) == 'T' ? 1 : 0;
    }

    public static int upper(String text) {
        return text.toUpperCase(Locale.ROOT).startsWith(WORD.toUpperCase(Locale.ROOT)) ? 1 : 0;
    }

    public static int replaced(String text) {
        return text.replace('_', 'n').equals(WORD) && !text.equals(WORD) ? 1 : 0;
    }

    public static int joined(String text) {
        return "la".concat(text).equals(WORD) ? 1 : 0;
    }

    public static int built(String text, char last) {
        return new StringBuilder("l").append(text).append(last).toString().equals(WORD) ? 1 : 0;
    }

    public static int shortened(String text) {
        return new StringBuilder(text).deleteCharAt(0).toString().equals(WORD) ? 1 : 0;
    }

    public static int characters(String text) {
        return new String(text.toCharArray(), 1, 7).equals(WORD) ? 1 : 0;
    }

    public static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8)[4] * 3 == 369 ? 1 : 0;
    }
}
