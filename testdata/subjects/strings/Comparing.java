package strings;

/** One branch for each way to compare strings. No literal is itself an answer. */
public final class Comparing {
    private static final String WORD = new StringBuilder("euqinhcet").reverse().toString();

    private Comparing() {}

    public static int length(String text) {
        return text.length() == 41 ? 1 : 0;
    }

    public static int equal(String text) {
        return text.equals(WORD) ? 1 : 0;
    }

    public static int longerThanTheSpareCharacters(String text) {
        return text.equals(WORD + WORD + WORD + WORD) ? 1 : 0;
    }

    public static int content(String text) {
        return text.contentEquals(new StringBuilder(WORD)) ? 1 : 0;
    }

    public static int ignoringCase(String text) {
        return text.equalsIgnoreCase(WORD) && !text.equals(WORD) ? 1 : 0;
    }

    public static int region(String text) {
        return text.regionMatches(true, 3, WORD, 2, 5) ? 1 : 0;
    }

    public static int order(String text) {
        return text.compareTo(WORD) > 0 && text.compareTo(WORD + "!") < 0 ? 1 : 0;
    }

    public static int ends(String text) {
        return text.startsWith(WORD) && text.endsWith(WORD.substring(1, 5)) ? 1 : 0;
    }

    public static int inside(String text) {
        return text.contains(WORD) && !text.startsWith(WORD) ? 1 : 0;
    }

    public static int firstIndex(String text) {
        return text.indexOf(WORD) == 4 ? 1 : 0;
    }

    public static int lastIndex(String text) {
        return text.lastIndexOf('#') - text.indexOf('#') == 7 ? 1 : 0;
    }

    public static int character(String text, int index) {
        return index > 5 && text.charAt(index) == '~' ? 1 : 0;
    }

    public static int both(String a, String b) {
        return a.length() > 6 && a.charAt(5) == '%' && a.equals(b) ? 1 : 0;
    }
}
