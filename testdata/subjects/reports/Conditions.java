package reports;

import java.util.List;

/** Conditions of many shapes, which reports spell out from the bytecode. */
public class Conditions {
    private final int[] cells = {1, 2};
    private boolean ready;

    public int shapes(List<String> names, char letter, double ratio, Object thing) {
        if (ready || names.isEmpty() || letter == '\'' || ratio < 0.5 || thing instanceof Number) {
            return 0;
        }
        for (int i = 0; i < cells.length; i++) {
            ready = (cells[i] & 1) != 0;
        }
        String first = names.get(0);
        return first == null ? 1 : 2;
    }

    public static int cases(int day, Thread.State state) {
        switch (day) {
            case 6:
            case 7:
                return 1;
            default:
        }
        switch (state) {
            case NEW:
                return 2;
            default:
                return 3;
        }
    }
}
