import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A class that no subject mentions. */
class Outside implements Iterable<String> {
    private final List<String> items = new ArrayList<>();
    private boolean isOpen;

    void open() {
        isOpen = true;
    }

    void add(String item) {
        items.add(item);
    }

    @Override
    public Iterator<String> iterator() {
        return isOpen ? items.iterator() : null;
    }
}
