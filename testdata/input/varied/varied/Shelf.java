package varied;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;

/** Generics, inner classes and lambdas. */
public class Shelf<T extends Item> implements Iterable<T> {
    private final List<T> items = new ArrayList<>();
    public T last;

    public void add(T item) {
        items.add(item);
        last = item;
    }

    public int total(int extra) {
        ToIntFunction<T> weight = item -> item.weight() + extra;
        int sum = 0;
        for (T item : this) {
            sum += weight.applyAsInt(item);
        }
        return sum;
    }

    @Override
    public Iterator<T> iterator() {
        return new Cursor();
    }

    public class Cursor implements Iterator<T> {
        private int at;

        @Override
        public boolean hasNext() {
            return at < items.size();
        }

        @Override
        public T next() {
            return items.get(at++);
        }
    }
}
