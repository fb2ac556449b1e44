package solving;

public final class SortedArray {
    private SortedArray() {}

    /** Overwrites an inner element of a strictly rising array, if that keeps it rising. */
    public static boolean replace(int[] values, int index, int value) {
        if (!isRising(values)) {
            throw new IllegalArgumentException("the values do not rise");
        }
        if (index < 1 || index >= values.length - 1) {
            throw new IndexOutOfBoundsException("not an inner element");
        }
        if (values[index] == value) {
            return true;
        }
        if (values[index - 1] < value && value < values[index + 1]) {
            values[index] = value;
            return true;
        }
        return false;
    }

    private static boolean isRising(int[] values) {
        for (int i = 1; i < values.length; i++) {
            if (values[i - 1] >= values[i]) {
                return false;
            }
        }
        return true;
    }
}
