package compiling;

import java.util.function.Function;
import java.util.function.IntPredicate;

/** Bridge methods, accessors and lambda bodies, none of which source can call. */
public class Bridges extends BridgesBase<String> implements Comparable<Bridges>, Function<String, Integer> {
    private int size;

    public class Grower {
        public void grow(int by) {
            size += by > 0 ? 1 : 0;
        }
    }

    @Override
    public int compareTo(Bridges other) {
        return other == this ? 0 : 1;
    }

    @Override
    public Integer apply(String text) {
        return text == null ? 0 : 1;
    }

    @Override
    public Bridges copy(String name) {
        return name == null ? this : new Bridges();
    }

    public boolean exceeds(int limit) {
        IntPredicate above = value -> value > size;
        return above.test(limit);
    }
}
