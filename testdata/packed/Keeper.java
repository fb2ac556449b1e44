package packed;

/** What its own initialiser makes may hold its own code. */
public class Keeper {
    private static final Object KEPT = Lazy.another();

    public static int plain() {
        return 20;
    }

    public static int guardedByKeptObject() {
        if (System.getenv("DEMO_MODE") != null) {
            String.valueOf(KEPT);
        }
        return 1;
    }
}
