package findings.twins;

public class Prefix {
    private final String text;

    public Prefix(String text) {
        this.text = text.trim();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Prefix && text.equals(((Prefix) other).text);
    }

    @Override
    public int hashCode() {
        return 1;
    }
}
