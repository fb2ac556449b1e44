package findings.planted;

/** Recurses deeply on a large argument, which is no bug. */
public class Triangle {
    public static long number(int rows) {
        if (rows == 0) {
            return 0;
        }
        return rows + number(rows - 1);
    }
}
