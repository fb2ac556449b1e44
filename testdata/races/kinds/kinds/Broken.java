package kinds;

public final class Broken {
    private int calls;

    public Broken() {
        throw new IllegalStateException("not configured");
    }

    public int next() {
        return calls++;
    }
}
