package app;

import java.util.Arrays;

/** A growing list of measurements. */
public final class SampleBuffer {
    private int[] data = new int[4];
    private int size;

    public void add(int sample) {
        int[] full;
        synchronized (this) {
            if (size < data.length) {
                data[size++] = sample;
                return;
            }
            full = data;
        }
        int[] larger = Arrays.copyOf(full, full.length * 2);
        synchronized (this) {
            if (data == full) {
                data = larger;
            }
            add(sample);
        }
    }

    public synchronized int size() {
        return size;
    }

    public synchronized long sum() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += data[i];
        }
        return sum;
    }

    public synchronized int[] toArray() {
        return Arrays.copyOf(data, size);
    }
}
