package app;

import java.util.concurrent.atomic.AtomicInteger;

/** The bounds of a pool's size. A setter refuses to put min above max. */
public final class PoolLimits {
    private final AtomicInteger min = new AtomicInteger(0);
    private final AtomicInteger max = new AtomicInteger(8);

    public boolean setMin(int value) {
        if (value > max.get()) {
            return false;
        }
        min.set(value);
        return true;
    }

    public boolean setMax(int value) {
        if (value < min.get()) {
            return false;
        }
        max.set(value);
        return true;
    }

    public int min() {
        return min.get();
    }

    public int max() {
        return max.get();
    }
}
