package basics;

import java.util.Optional;

/** The whole numbers from {@code low} to {@code high}, both included. */
public record Interval(int low, int high) {
    public Interval {
        if (low > high) {
            throw new IllegalArgumentException("low is above high");
        }
    }

    public long length() {
        return (long) high - low + 1;
    }

    public boolean contains(int value) {
        return low <= value && value <= high;
    }

    public Optional<Interval> intersect(Interval other) {
        if (other.high < low || high < other.low) {
            return Optional.empty();
        }
        return Optional.of(new Interval(Math.max(low, other.low), Math.min(high, other.high)));
    }
}
