package solving;

/** Four paths: no array, an empty one, one that starts with the marker, and any other. */
public final class FirstElement {
    private static final int CORRUPT = 123;

    private FirstElement() {}

    public static int orZero(int[] values) {
        if (values == null || values.length == 0) {
            return 0;
        }
        int first = values[0];
        if (first == CORRUPT) {
            throw new IllegalStateException("the data is corrupt");
        }
        return first;
    }
}
