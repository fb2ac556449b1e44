package kinds;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/** It counts a sample before it stores it, which only the numbers in a snapshot show. */
public final class Window {
    public static final class Snapshot {
        final long[] values;

        Snapshot(int size) {
            values = new long[size];
        }
    }

    private final AtomicInteger count = new AtomicInteger();
    private final AtomicLongArray values = new AtomicLongArray(8);

    public void add(long value) {
        values.set(count.getAndIncrement(), value);
    }

    public Snapshot snapshot() {
        Snapshot snapshot = new Snapshot(count.get());
        for (int at = 0; at < snapshot.values.length; at++) {
            snapshot.values[at] = values.get(at);
        }
        return snapshot;
    }
}
