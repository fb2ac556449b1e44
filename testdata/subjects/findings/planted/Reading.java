package findings.planted;

/** Readings that differ by no more than the noise count as the same. */
public class Reading implements Comparable<Reading> {
    private final int value;

    public Reading(int value) {
        this.value = value;
    }

    @Override
    public int compareTo(Reading other) {
        if (Math.abs((long) value - other.value) < 2) {
            return 0;
        }
        return value < other.value ? -1 : 1;
    }
}
