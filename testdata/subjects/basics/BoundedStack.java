package basics;

import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;

public class BoundedStack<T> {
    private final List<T> elements = new ArrayList<>();
    private final int capacity;

    public BoundedStack(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("capacity must be at least 1");
        }
        this.capacity = capacity;
    }

    public void push(T element) {
        if (elements.size() == capacity) {
            throw new IllegalStateException("the stack is full");
        }
        elements.add(element);
    }

    public T pop() {
        if (isEmpty()) {
            throw new NoSuchElementException("the stack is empty");
        }
        return elements.remove(elements.size() - 1);
    }

    public Optional<T> peek() {
        return isEmpty() ? Optional.empty() : Optional.ofNullable(elements.get(elements.size() - 1));
    }

    public boolean isEmpty() {
        return elements.isEmpty();
    }

    public int size() {
        return elements.size();
    }
}
