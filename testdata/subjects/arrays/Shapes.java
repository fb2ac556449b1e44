package arrays;

/** Null, lengths, elements, several dimensions, and one array passed twice. */
public final class Shapes {
    private Shapes() {}

    public static int length(long[] values) {
        if (values == null) {
            return -1;
        }
        return values.length * 3 == 57 ? 1 : 0;
    }

    public static int elements(byte[] header, double[] weights) {
        return (header[0] << 8 | header[3] & 0xFF) == 0x4D5A && weights[1] * 4 == 4321 ? 1 : 0;
    }

    public static int words(String[] words) {
        return words[1].length() == 9 && words[1].charAt(7) == words[0].charAt(0) + 5 ? 1 : 0;
    }

    public static int grid(int[][] rows) {
        return rows[1].length == 3 && rows[0][1] - rows[1][2] == 7919 && rows[0][1] * 3 == 30_003 ? 1 : 0;
    }

    public static int cube(short[][][] cells) {
        return cells[0][1][2] * 7 == 8638 ? 1 : 0;
    }

    public static int aliased(int[] a, int[] b) {
        a[0] = 1;
        b[0] = 2;
        return a[0] == 2 ? 1 : 0;
    }
}
