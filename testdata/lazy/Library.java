import java.io.File;

/** Runs from a jar. */
public class Library {
    private static int[] table;
    private static String guarded;
    private static Object connection;
    private static Long started;

    private static int[] table() {
        if (table == null) {
            table = new int[2_000_000];
            table[7] = 42;
        }
        return table;
    }

    private static String guarded() {
        if (guarded == null) {
            if (System.getenv("CACHE") != null) new File("absent").delete();
            guarded = "made";
        }
        return guarded;
    }

    private static Object connection() {
        if (connection == null) connection = new File("absent").delete();
        return connection;
    }

    private static Long started() {
        if (started == null) started = System.getenv("CACHE") == null ? 1L : 2L;
        return started;
    }

    public static Object large() { return table()[7]; }
    public static Object harmful() { return guarded(); }
    public static Object replaced() { connection = "stub"; return connection(); }
    public static Object unstable() { return started(); }
}
