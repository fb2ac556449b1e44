package blame.blameless;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Fails only once it is closed, or when an iterator outlives a change. */
public class Buffer implements Iterable<Integer>, AutoCloseable {
    private int[] values = {1, 2};

    public void dropLast() {
        values = Arrays.copyOf(values, Math.max(values.length - 1, 0));
    }

    @Override
    public Iterator<Integer> iterator() {
        return new Iterator<>() {
            private final int end = values.length;
            private int next;

            @Override
            public boolean hasNext() {
                return next < end;
            }

            @Override
            public Integer next() {
                if (!hasNext()) throw new NoSuchElementException();
                return values[next++];
            }
        };
    }

    @Override
    public void close() {
        values = null;
    }
}
