package findings.planted;

public class Span {
    private final int low;
    private final int high;

    public Span(int low, int high) {
        this.low = low;
        this.high = high;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Span span && low <= high && low == span.low && high == span.high;
    }

    @Override
    public int hashCode() {
        return 31 * low + high;
    }
}
