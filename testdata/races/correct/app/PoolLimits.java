package app;

import java.util.concurrent.atomic.AtomicReference;

/** The bounds of a pool's size. A setter refuses to put min above max. */
public final class PoolLimits {
    private final AtomicReference<int[]> bounds = new AtomicReference<>(new int[] {0, 8});

    public boolean setMin(int value) {
        while (true) {
            int[] old = bounds.get();
            if (value > old[1]) {
                return false;
            }
            if (bounds.compareAndSet(old, new int[] {value, old[1]})) {
                return true;
            }
        }
    }

    public boolean setMax(int value) {
        while (true) {
            int[] old = bounds.get();
            if (value < old[0]) {
                return false;
            }
            if (bounds.compareAndSet(old, new int[] {old[0], value})) {
                return true;
            }
        }
    }

    public int min() {
        return bounds.get()[0];
    }

    public int max() {
        return bounds.get()[1];
    }
}
