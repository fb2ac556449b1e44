package app;

import java.util.concurrent.atomic.AtomicBoolean;

/** Numbers orders. Orders for the sample article have a series of their own. */
public final class OrderRouter {
    private static final int SAMPLE_CODE = 5452;

    private final AtomicBoolean busy = new AtomicBoolean();
    private int orders;
    private int samples;

    /** Returns the order's number in its series. */
    public int submit(int sku) {
        if (sku * 13 + 5 == SAMPLE_CODE) {
            return ++samples;
        }
        lock();
        try {
            return ++orders;
        } finally {
            busy.set(false);
        }
    }

    public int total() {
        lock();
        try {
            return orders + samples;
        } finally {
            busy.set(false);
        }
    }

    private void lock() {
        while (!busy.compareAndSet(false, true)) {
            Thread.onSpinWait();
        }
    }
}
