package depth;

import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Most of its branches lie in a private iterator. */
public class Playlist implements Iterable<String> {
    private final List<String> titles = new ArrayList<>();
    private int edits;

    public void add(String title) {
        titles.add(title);
        edits++;
    }

    public int size() {
        return titles.size();
    }

    /** Plays a title only once if it comes several times in a row. */
    @Override
    public Iterator<String> iterator() {
        return new Cursor();
    }

    private final class Cursor implements Iterator<String> {
        private int next;
        private int runStart = -1;
        private int expectedEdits = edits;

        @Override
        public boolean hasNext() {
            return next < titles.size();
        }

        @Override
        public String next() {
            requireUnedited();
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            runStart = next;
            String title = titles.get(next++);
            while (hasNext() && title.equals(titles.get(next))) {
                next++;
            }
            return title;
        }

        @Override
        public void remove() {
            requireUnedited();
            if (runStart < 0) {
                throw new IllegalStateException("nothing to remove");
            }
            titles.subList(runStart, next).clear();
            next = runStart;
            runStart = -1;
            expectedEdits = ++edits;
        }

        private void requireUnedited() {
            if (edits != expectedEdits) {
                throw new ConcurrentModificationException();
            }
        }
    }
}
