package everyday;

import java.util.*;
import java.util.stream.*;

public class Readings {
    public static Stream<String> alarms(List<Integer> values) {
        return values.stream().filter(v -> v > 70).map(v -> v > 90 ? "critical" : "high");
    }

    public static IntStream evens(int to) { return IntStream.range(0, to).filter(i -> i % 2 == 0); }

    public static long negatives(Stream<Integer> values) { return values.filter(v -> v < 0).count(); }

    public static Iterator<Integer> countdown(int from) {
        return new Iterator<>() {
            int left = from;
            public boolean hasNext() { return left > 0; }
            public Integer next() { if (left <= 0) throw new NoSuchElementException(); return left--; }
        };
    }
}
