package depth;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Takes collections, maps, functions, readers and writers. */
public class Inventory {
    private final Map<String, Integer> stock = new TreeMap<>();

    public void addAll(Collection<String> items) {
        for (String item : items) {
            if (item.isEmpty()) {
                throw new IllegalArgumentException("an item has no name");
            }
            stock.merge(item, 1, Integer::sum);
        }
    }

    /** Reads an item from each line that is not a comment, and says how many there were. */
    public int load(Reader source) throws IOException {
        BufferedReader lines = new BufferedReader(source);
        List<String> items = new ArrayList<>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (!line.startsWith("#")) {
                items.add(line.trim());
            }
        }
        addAll(items);
        return items.size();
    }

    public void save(Writer target) throws IOException {
        for (Map.Entry<String, Integer> entry : stock.entrySet()) {
            target.write(entry.getValue() > 1 ? entry.getValue() + " x " + entry.getKey() : entry.getKey());
            target.write('\n');
        }
    }

    public boolean canFill(Map<String, Integer> order) {
        for (Map.Entry<String, Integer> line : order.entrySet()) {
            Integer available = stock.get(line.getKey());
            if (available == null || available < line.getValue()) {
                return false;
            }
        }
        return true;
    }

    public Optional<String> best(Predicate<String> eligible, Comparator<String> ranking) {
        String best = null;
        for (String item : stock.keySet()) {
            if (eligible.test(item) && (best == null || ranking.compare(item, best) > 0)) {
                best = item;
            }
        }
        return Optional.ofNullable(best);
    }

    public boolean needsInsurance(ToIntFunction<String> price) {
        long value = 0;
        for (Map.Entry<String, Integer> entry : stock.entrySet()) {
            value += (long) entry.getValue() * price.applyAsInt(entry.getKey());
        }
        return value > 25_000;
    }
}
