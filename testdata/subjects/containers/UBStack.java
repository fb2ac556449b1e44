package containers;

import java.util.NoSuchElementException;

/** A bounded stack of unique values. Under test: push and pop. */
public class UBStack {
    private static final int CAPACITY = 5;

    private final int[] elements = new int[CAPACITY];
    private int size;

    /** Moves a value that is present to the top. Returns false if there is no room for a new one. */
    public boolean push(int value) {
        for (int i = 0; i < size; i++) {
            if (elements[i] == value) {
                for (int j = i + 1; j < size; j++) {
                    elements[j - 1] = elements[j];
                }
                elements[size - 1] = value;
                return true;
            }
        }
        if (size == CAPACITY) {
            return false;
        }
        elements[size++] = value;
        return true;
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
