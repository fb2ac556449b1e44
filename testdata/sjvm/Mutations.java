import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Writes to the heap in each way that the machine can. */
public class Mutations {
    static final List<Integer> LIST = new ArrayList<>();
    static final Map<Integer, String> TREE = new TreeMap<>();
    static final Map<Object, Integer> SHARED = new ConcurrentHashMap<>();
    static final StringBuilder TEXT = new StringBuilder();
    static final int[] NUMBERS = new int[16];
    static final java.nio.ByteBuffer BYTES = java.nio.ByteBuffer.allocate(24);
    static long total;

    static class Late { static int value = (int) total++; }

    static int apply(int operation, int operand) {
        switch (operation) {
            case 0: LIST.add(0, operand); break;
            case 1: return LIST.remove(operand);
            case 2: TREE.put(operand, ("v" + operand).intern()); break;
            case 3: SHARED.put(new Object(), operand); break;
            case 4: TEXT.append(operand).append("literal").append((char) operand); break;
            case 5: NUMBERS[operand]++; break;
            case 6: Arrays.fill(NUMBERS, operand); break;
            case 7: BYTES.putLong(operand, total += operand); break;
            case 8: return Late.value += operand;
            default: System.arraycopy(NUMBERS, 0, NUMBERS, 1, operand);
        }
        return SHARED.hashCode();
    }
}
