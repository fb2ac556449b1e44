package explain;

public class Profile {
    private String name;
    private int edits;

    public void rename(String wanted) {
        if (wanted.trim().isEmpty()) {
            throw new IllegalArgumentException("no name in " + wanted + " at edit " + edits);
        }
        name = wanted.trim().toLowerCase() + "-" + edits;
    }

    public static String[] words(String line) {
        return line.split(" +");
    }

    public static boolean isLong(String line) {
        if (line.trim().length() > 20) {
            return true;
        }
        return false;
    }

    /** No string gets to return 1, but no fact that `paths` knows says so. */
    public static int shouts(String line) {
        return line.toLowerCase(java.util.Locale.ROOT).contains("A") ? 1 : 0;
    }

    /** It returns 1 in Turkey. */
    public static int dotless(String line) {
        return line.equals("I") && !line.toLowerCase().equals("i") ? 1 : 0;
    }

    public boolean isNamesake(Profile other) {
        return name.equals(other.name);
    }

    /** It throws where there is no digit. */
    public static String digit(String line) {
        java.util.regex.Matcher matcher = java.util.regex.Pattern.compile("(\\d)").matcher(line);
        matcher.find();
        return line.startsWith("1") || line.endsWith("!") ? matcher.group(1) : "";
    }
}
