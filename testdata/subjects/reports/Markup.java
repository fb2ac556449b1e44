package reports;

/** </code></pre><script>document.title = "broken"</script> &amp; ]]> <!-- */
public class Markup {
    /** The tests give this field a name that no source file can. */
    private int renamedInTheClassFile;

    public String tag(String text) {
        if (text.equals("<img src=\"x\">&amp;")) {
            return "</textarea><script>alert(1)</script>]]>";
        }
        if (text.equals("\0\033[2J\uD800\uFFFF")) {
            return "\u202E\uDC00";
        }
        return renamedInTheClassFile++ < -5 ? "'" : "\"";
    }
}
