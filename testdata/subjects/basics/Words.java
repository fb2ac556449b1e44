package basics;

public final class Words {
    private static final String ELLIPSIS = "...";

    private Words() {}

    public static String capitalize(String word) {
        if (word == null || word.isEmpty()) {
            return word;
        }
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    public static String abbreviate(String text, int width) {
        if (width <= ELLIPSIS.length()) {
            throw new IllegalArgumentException("the width leaves no room for text");
        }
        return text.length() <= width ? text : text.substring(0, width - ELLIPSIS.length()) + ELLIPSIS;
    }

    public static int count(String text) {
        int words = 0;
        boolean inWord = false;
        for (char c : text.toCharArray()) {
            if (Character.isWhitespace(c)) {
                inWord = false;
            } else if (!inWord) {
                inWord = true;
                words++;
            }
        }
        return words;
    }
}
