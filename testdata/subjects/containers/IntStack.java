package containers;

import java.util.NoSuchElementException;

/** A stack in an array that grows. Under test: push and pop. */
public class IntStack {
    private static final int INITIAL_CAPACITY = 4;

    private int[] elements = new int[INITIAL_CAPACITY];
    private int size;

    public void push(int value) {
        if (size == elements.length) {
            int[] larger = new int[2 * size];
            for (int i = 0; i < size; i++) {
                larger[i] = elements[i];
            }
            elements = larger;
        }
        elements[size++] = value;
    }

    public int pop() {
        if (size == 0) {
            throw new NoSuchElementException();
        }
        int top = elements[--size];
        elements[size] = 0;
        return top;
    }

    public int size() {
        return size;
    }
}
