package findings.twins;

/** Remembers the last five values. */
public class Ring {
    private final int[] values = new int[5];
    private int next;

    public void add(int value) {
        values[next] = value;
        next = (next + 1) % 5;
    }

    public int oldest() {
        return values[next % 5];
    }
}
