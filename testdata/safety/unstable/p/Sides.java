package p;

import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a method named {@code unstable...} returns differs where DEMO_MODE is set, or on another JDK. */
public class Sides {
    private static boolean flagged;
    private static final List<String> MODES = new ArrayList<>();
    private static final int[] LIMITS = {1, 2};
    private static final String SETTLED;

    static {
        if (isSet()) {
            flagged = true;
            MODES.add("ci");
            LIMITS[0] = 9;
        }
        SETTLED = "settled".substring(1);
    }

    record Point(int x, int y) {}

    private int runs;
    private String name = "plain";
    private final List<String> log = new ArrayList<>();

    private static boolean isSet() { return System.getenv("DEMO_MODE") != null; }
    private static void note(List<String> list) { list.add("x"); }
    private void count() { runs++; }

    public static boolean unstableFlag() { return flagged; }
    public static int unstableModes() { return MODES.size(); }
    public static int unstableLimit() { return LIMITS[0]; }
    public static String settled() { return SETTLED; }

    public static int unstableLocal() {
        int n = 1;
        if (isSet()) n = 2;
        return n;
    }

    public static String unstableBuilder() {
        StringBuilder text = new StringBuilder("a");
        if (isSet()) text.append('b').append('c');
        return text.toString();
    }

    public static int unstableArgument() {
        List<String> list = new ArrayList<>();
        if (isSet()) note(list);
        return list.size();
    }

    public static int unstableCallback() {
        List<String> list = new ArrayList<>();
        Optional.ofNullable(System.getenv("DEMO_MODE")).ifPresent(list::add);
        return list.size();
    }

    public static boolean unstableKey() {
        Map<String, Integer> map = new HashMap<>();
        map.put(String.valueOf(System.getenv("DEMO_MODE")), 1);
        return map.containsKey("ci");
    }

    public static int unstableCatch() {
        int n = 0;
        try {
            require();
            n = 1;
        } catch (IllegalStateException e) {
            // The count stays.
        }
        return n;
    }

    private static void require() {
        if (isSet()) throw new IllegalStateException();
    }

    /** No test of this passes everywhere. */
    public static int guarded() {
        require();
        return 3;
    }

    public static int guardedLater() {
        if (isSet()) reject(1);
        return 4;
    }

    private static void reject(int n) {
        if (n > 0) throw new IllegalStateException();
    }

    /** An unstable array of one kind says nothing about those of another. */
    public static int traced() {
        List<String> names = new ArrayList<>(List.of("a", "b", "c"));
        Exception error = new Exception();
        error.setStackTrace(error.getStackTrace());
        return names.get(0).length() + names.size();
    }

    public static int timed(boolean twice) {
        long start = System.nanoTime();
        int result = twice ? 84 : 42;
        if (System.nanoTime() - start > 1_000_000_000L) System.out.println("slow");
        return result;
    }

    public void run() {
        if (isSet()) {
            count();
            log.add("ran");
        }
        name = "busy";
    }

    public int unstableRuns() { run(); return runs; }
    public int unstableLog() { run(); return log.size(); }
    public String getName() { return name; }

    public static int unstableYear() {
        java.util.Calendar calendar = java.util.Calendar.getInstance();
        calendar.setTimeInMillis(15_000_000_000L);
        return calendar.get(java.util.Calendar.YEAR);
    }

    public static int unstableRecordHash() { return new Point(1, 2).hashCode(); }
    public static int recordKeys() { return new HashMap<>(Map.of(new Point(1, 2), 7)).get(new Point(1, 2)); }
    public static long unstableNan() { return Double.doubleToRawLongBits(Math.sqrt(-1)); }
    public static double unstableNanSign() { return Math.copySign(1.0, Math.log(-1)); }
    public static byte unstableNanByte() { return ByteBuffer.allocate(4).putFloat((float) Math.sqrt(-1)).get(0); }
    public static String unstableFile() { return new File("a", "b").getPath(); }
    public static String unstablePath() { return Paths.get("a", "b").toString(); }
    public static String fileName() { return new File("a", "b.txt").getName(); }
    public static int unstableInterfaces() { return String.class.getInterfaces().length; }
    public static int unstableMethods() { return ArrayList.class.getDeclaredMethods().length; }
    public static int ownFields() { return Point.class.getDeclaredFields().length; }
    public static String decimal() { return Double.toString(0.25); }

    public static boolean unstableClass() {
        try {
            return Class.forName("java.util.SequencedMap") != null;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
