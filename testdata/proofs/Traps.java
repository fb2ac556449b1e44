package explain;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;

/** Each method can return 77, though one run on a fresh JVM may not show it. */
public class Traps {
    public static final int[] LIMITS = {1};
    private static final int[] ALSO_LIMITS = LIMITS;
    private static final int[] LEAKED = {1};
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static int[] leak() {
        return LEAKED;
    }

    public static int same(int n) {
        Integer a = n, b = n;
        return a == b ? 77 : 0;
    }

    public static int passedTwice(Integer a, Integer b) {
        return a != null && a == b ? 77 : 0;
    }

    public static int rare(int n) {
        Integer a = n * 7919 + 13, b = 101;
        return a == b ? 77 : 0;
    }

    public static int literal(String s) {
        return s == "go" ? 77 : 0;
    }

    public static int swapped(int n) {
        return new AtomicReference<Integer>(n).compareAndSet(n, 0) ? 77 : 0;
    }

    public static int property(int n) {
        return Boolean.getBoolean("app.debug") ? 77 : 0;
    }

    public static int locale(int n) {
        return Locale.getDefault().getLanguage().equals("de") ? 77 : 0;
    }

    public static int processors(int n) {
        return Runtime.getRuntime().availableProcessors();
    }

    public static int interrupted(int n) {
        return Thread.currentThread().isInterrupted() ? 77 : 0;
    }

    public static int perThread(int n) {
        return USER.get() != null ? 77 : 0;
    }

    public static int table(int n) {
        return LIMITS[0] == 987654 ? 77 : 0;
    }

    public static int aliasedTable(int n) {
        return ALSO_LIMITS[0] == 987654 ? 77 : 0;
    }

    public static int leakedTable(int n) {
        return LEAKED[0] == 987654 ? 77 : 0;
    }

    public static int early(int n) {
        return Early.WAS_FILLED ? 77 : 0;
    }

    public static int overwritten(Cell a, Cell b) {
        a.x = 1;
        b.x = 77;
        return a.x;
    }

    public static int equal(Cell a, Cell b) {
        return a != null && a.equals(b) ? 77 : 0;
    }

    public static int origin(Cell a) {
        return a == Cell.ORIGIN ? 77 : 0;
    }

    public static int oneArray(int[] a, int[] b) {
        return a != null && a == b ? 77 : 0;
    }

    public static int lengthy(String s) {
        return s.length() > 2000 ? 77 : 0;
    }
}

class Cell {
    static final Cell ORIGIN = new Cell();
    int x;
}

class Early {
    static final boolean WAS_FILLED = Registry.size() > 0;
}

class Named {
    private final String name;
    private final int[] scores = new int[2];

    Named(String name) {
        this.name = name;
    }

    int score() {
        return name == null || scores == null ? 77 : 0;
    }
}

class Registry {
    static int count;

    static int size() {
        return count;
    }
}

/** These only look like traps. */
class Sound {
    private static final int[] DAYS = {31, 28, 31};
    private static final List<String> NAMES = List.of("a", "b");

    static int registered() {
        return Registry.size() > 0 ? 77 : 0;
    }

    static int constants(boolean isFirst) {
        int total = NAMES.size();
        for (int days : DAYS) total += days;
        return isFirst ? DAYS[0] : total;
    }

    static int onlyRead(Cell a, Cell b) {
        return a == null || b == null ? 0 : a.x - b.x;
    }

    static int neverEqual(int n) {
        Integer a = n, b = n + 1;
        return a == b ? 77 : 0;
    }
}
