package shop;

import java.util.ArrayList;
import java.util.List;

/** Only its private representation and its unstable values change. */
public class Tally {
    private final List<String> marks = new ArrayList<>();

    public void mark() {
        marks.add("|");
    }

    public int count() {
        return marks.size();
    }

    public long stamp() {
        return System.nanoTime();
    }
}
