package containers;

import java.util.Arrays;
import java.util.NoSuchElementException;

/** A binary max-heap in an array that grows. Under test: insert and extractMax. */
public class HeapArray {
    private static final int INITIAL_CAPACITY = 4;

    private int[] keys = new int[INITIAL_CAPACITY];
    private int size;

    public void insert(int key) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, 2 * size);
        }
        keys[size] = key;
        heapifyUp(size++);
    }

    public int extractMax() {
        if (size == 0) {
            throw new NoSuchElementException();
        }
        int max = keys[0];
        keys[0] = keys[--size];
        keys[size] = 0;
        heapifyDown(0);
        return max;
    }

    public int size() {
        return size;
    }

    private void heapifyUp(int index) {
        while (index > 0 && keys[(index - 1) / 2] < keys[index]) {
            swap(index, (index - 1) / 2);
            index = (index - 1) / 2;
        }
    }

    private void heapifyDown(int index) {
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && keys[child] < keys[child + 1]) {
                child++;
            }
            if (keys[child] <= keys[index]) {
                return;
            }
            swap(index, child);
            index = child;
        }
    }

    private void swap(int i, int j) {
        int held = keys[i];
        keys[i] = keys[j];
        keys[j] = held;
    }
}
