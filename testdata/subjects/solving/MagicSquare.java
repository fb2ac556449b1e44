package solving;

/** A condition across a whole matrix. */
public final class MagicSquare {
    private static final int SIZE = 3;

    private MagicSquare() {}

    /** Whether all rows, columns and diagonals have one sum, in a square that is not uniform. */
    public static boolean isMagic(int[][] square) {
        if (square.length != SIZE) {
            return false;
        }
        for (int[] row : square) {
            if (row.length != SIZE) {
                return false;
            }
        }
        int sum = square[0][0] + square[1][1] + square[2][2];
        if (square[0][2] + square[1][1] + square[2][0] != sum) {
            return false;
        }
        for (int i = 0; i < SIZE; i++) {
            if (square[i][0] + square[i][1] + square[i][2] != sum
                    || square[0][i] + square[1][i] + square[2][i] != sum) {
                return false;
            }
        }
        return square[0][0] != square[1][1];
    }
}
