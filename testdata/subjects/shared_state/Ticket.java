package shared;

import java.util.HashMap;
import java.util.Map;

/** A counter of ids and a cache, which must cost no test. */
public class Ticket {
    private static final Map<Integer, String> LABELS = new HashMap<>();
    private static int issued;
    private final int id = ++issued;
    private final int seat;

    public Ticket(int seat) {
        this.seat = seat;
    }

    public int unstableId() {
        return id;
    }

    public int seat() {
        return Math.abs(seat);
    }

    public String label() {
        int row = seat > 9 ? 2 : 1;
        String label = LABELS.get(row);
        if (label == null) {
            label = "row " + row;
            LABELS.put(row, label);
        }
        return label;
    }
}
