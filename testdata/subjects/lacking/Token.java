package lacking;

/** Nothing makes one. */
public final class Token {
    private Token() {}

    public int points() {
        return 1;
    }
}
