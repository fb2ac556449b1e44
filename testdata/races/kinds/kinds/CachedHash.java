package kinds;

/** Its data race is harmless: each thread computes the same value. */
public final class CachedHash {
    private final String name;
    private int cached;

    public CachedHash(String name) {
        this.name = name;
    }

    public int code() {
        int code = cached;
        if (code == 0) {
            code = 31 * name.length() + 7;
            cached = code;
        }
        return code;
    }
}
