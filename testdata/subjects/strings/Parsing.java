package strings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers, classes of characters and regular expressions. */
public final class Parsing {
    private static final Pattern SETTING = Pattern.compile("([a-z]+)=(\\d+)");
    private static final Pattern TICKET = Pattern.compile("#(BUG|TASK)-\\p{XDigit}{4}");

    private Parsing() {}

    public static int integer(String text) {
        return Integer.parseInt(text) / 10 == 73_519 ? 1 : 0;
    }

    public static int negative(String text) {
        return Integer.valueOf(text) + 4321 == 0 ? 1 : 0;
    }

    public static int wide(String text) {
        return Long.parseLong(text) / 1000 == 9_876_543_210L ? 1 : 0;
    }

    public static int hexadecimal(String text) {
        return Integer.parseInt(text, 16) == 48_879 ? 1 : 0;
    }

    public static int decimal(String text) {
        return Double.parseDouble(text) * 2 == 1234 ? 1 : 0;
    }

    public static int classes(String text) {
        return Character.isUpperCase(text.charAt(0)) && Character.isWhitespace(text.charAt(1))
                && Character.isDigit(text.charAt(2)) && !Character.isLetterOrDigit(text.charAt(3)) ? 1 : 0;
    }

    public static int digit(char high, char low) {
        return Character.digit(high, 16) * 16 + Character.digit(low, 16) == 0xC7 ? 1 : 0;
    }

    public static int plate(String text) {
        return text.matches("[A-Z]{2}-\\d{3}-[A-Z]{2}") && text.charAt(4) == '7' ? 1 : 0;
    }

    public static int ticket(String text) {
        return TICKET.matcher(text).find() ? 1 : 0;
    }

    public static int groups(String text) {
        Matcher matcher = SETTING.matcher(text);
        return matcher.matches() && Integer.parseInt(matcher.group(2)) / 10 == 47 ? 1 : 0;
    }
}
