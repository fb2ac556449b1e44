package findings.planted;

public class Prefix {
    private final String text;

    public Prefix(String text) {
        this.text = text.trim();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Prefix && text.startsWith(((Prefix) other).text);
    }

    @Override
    public int hashCode() {
        return 1;
    }
}
