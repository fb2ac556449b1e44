package explain;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Methods that leave their work to the library. Each has a complete list of paths. */
public class Texts {
    private static final Pattern CODE = Pattern.compile("[A-Z]{2}\\d+");

    private Texts() {}

    public static int answer(String s) {
        if (s.isEmpty()) {
            return 0;
        }
        if (s.charAt(0) == '-') {
            return s.length();
        }
        return s.trim().equalsIgnoreCase("k") ? 5 : s.indexOf('x');
    }

    public static boolean chain(String s) {
        return s.substring(1).toLowerCase().startsWith("x");
    }

    public static String domain(String s) {
        int at = s.indexOf('@');
        return at > 0 && s.contains("@") ? s.substring(at + 1).toUpperCase(Locale.ROOT) : s.trim();
    }

    public static String second(String s) {
        String[] parts = s.split(",");
        return parts.length == 3 ? parts[1].strip() : parts[0];
    }

    public static int number(String s) {
        return Integer.parseInt(s) > 5 ? 1 : Integer.valueOf(s) - 1;
    }

    public static long hex(String s) {
        try {
            return Long.parseLong(s, 16);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static double ratio(String s) {
        double value = Double.parseDouble(s);
        return value > 0.25 && value < 1 ? value : 0;
    }

    public static int port(String s) {
        return s.matches("\\d{1,4}") ? Integer.parseInt(s) : -1;
    }

    public static char initial(String s) {
        return CODE.matcher(s).matches() ? s.charAt(1) : '?';
    }

    public static int command(String s) {
        switch (s.trim()) {
            case "Aa":
                return 1;
            case "BB":
                return 2;
            default:
                return 3;
        }
    }

    public static int order(String s, String t) {
        if (Objects.equals(s, t)) {
            return 0;
        }
        if (s.startsWith(t)) {
            return 1;
        }
        return s.compareTo(t) < 0 ? 2 : 3;
    }

    public static String label(String s, int n, char c) {
        return (s + c).endsWith("x!") ? n + 1 + s : "#" + n + c + (int) c;
    }

    public static String built(String s, long n) {
        StringBuilder text = new StringBuilder(s.trim()).append('=').append(n);
        return text.length() > 5 ? text.toString() : s.concat("?").replace('a', 'b');
    }

    public static String clipped(String s) {
        StringBuilder text = new StringBuilder("[").append(s).append(", ");
        text.setLength(text.length() - 2);
        return text.deleteCharAt(0).toString().trim();
    }

    public static String mirrored(String s, int n) {
        String back = new StringBuilder(s).reverse().toString();
        return back.equals(s) ? String.format("%s has %03d", s, n) : String.join("/", s, back);
    }

    public static int setting(String s) {
        String[] pair = s.split("=", 2);
        if (pair.length < 2 || !pair[0].trim().equalsIgnoreCase("host")) {
            return -1;
        }
        return pair[1].matches("[a-z]+(\\.[a-z]+)+") ? 1 : 0;
    }

    public static boolean grows(String s) {
        return s.toUpperCase(Locale.ROOT).length() > s.length();
    }

    public static int last(String s) {
        char c = s.charAt(s.length() - 1);
        return Character.isDigit(c) ? Character.digit(c, 10) : s.isBlank() ? -1 : s.hashCode();
    }

    public static int kind(char c) {
        int kind = Character.isLetter(c) ? Character.toUpperCase(c) : 0;
        if (Character.isDigit(c)) {
            kind++;
        }
        return c == '7' ? -kind : kind;
    }

    public static long arithmetic(int x, int y) {
        if (Integer.compare(x, y) < 0) {
            return x < y ? Math.floorDiv(x, y) : 99;
        }
        return Math.floorMod(x, 7) == 3 ? Math.round(x / 2.0) : Integer.signum(y);
    }

    public static String unit(String s) {
        java.util.regex.Matcher matcher = java.util.regex.Pattern.compile("(\\d+?)(a|ab|\\d*)").matcher(s);
        return matcher.matches() ? matcher.group(2) : "none";
    }

    public static String marks(String s) {
        java.util.regex.Matcher matcher = java.util.regex.Pattern.compile("a|[,.]+").matcher(s);
        return matcher.find() ? matcher.group() : "none";
    }

    public static int width(String s) {
        byte[] bytes = s.repeat(2).getBytes(java.nio.charset.StandardCharsets.UTF_8);
        return bytes.length > 2 * s.codePointCount(0, s.length()) ? bytes[0] : 0;
    }

    public static int marked(String s, int n) {
        return new StringBuilder(s).append(n).insert(0, 'x').indexOf("x1") == 0 ? 1 : 0;
    }

    public static int blamed(String s) {
        try {
            return Integer.parseInt(s);
        } catch (NumberFormatException refused) {
            return refused.getMessage().contains("x") ? 1 : 2;
        }
    }

    public static int rewritten(int[] digits, int at) {
        if (digits.length != 5) {
            return 0;
        }
        int[] copy = digits.clone();
        copy[1] = 7;
        return copy[at];
    }

    public static int padded(int[] digits, int at) {
        return digits.length == 2 ? new int[] {digits[0], digits[1], digits[1]}[at] : 0;
    }
}
