package kinds;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Its iterator is weakly consistent. */
public final class Roster {
    private final Set<Integer> numbers = ConcurrentHashMap.newKeySet();

    public boolean join(int number) {
        return numbers.add(number);
    }

    public boolean leave(int number) {
        return numbers.remove(number);
    }

    public int sum() {
        int sum = 0;
        for (int number : numbers) {
            sum += number;
        }
        return sum;
    }
}
