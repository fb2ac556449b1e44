package shared;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/** State in objects that static fields hold. */
public class Meter {
    private static final Tally HITS = new Tally();
    private static final Tally SERIALS = new Tally();
    private static final ThreadLocal<Set<String>> SEEN = ThreadLocal.withInitial(HashSet::new);
    private static final ThreadLocal<Deque<StringBuilder>> POOL = ThreadLocal.withInitial(ArrayDeque::new);

    private static final class Tally {
        private int count;

        int next() {
            return ++count;
        }
    }

    static void hit() {
        HITS.next();
    }

    static int hits() {
        return HITS.count;
    }

    static int serial() {
        return SERIALS.next();
    }

    static void see(String name) {
        SEEN.get().add(name);
    }

    static int seen() {
        return SEEN.get().size();
    }

    static StringBuilder borrow() {
        return POOL.get().isEmpty() ? new StringBuilder() : POOL.get().pop();
    }

    static String release(StringBuilder builder) {
        String text = builder.toString();
        builder.setLength(0);
        POOL.get().push(builder);
        return text;
    }
}
