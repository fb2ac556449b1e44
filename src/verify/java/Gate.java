package suitesmith.gate;

/**
 * What a rewritten class calls where a thread may have to be held. The JDK's own classes call it while
 * the JVM starts, so it has no initialiser.
 */
public final class Gate {
    /** Decides whose turn it is. */
    public interface Keeper {
        void pass(int gate);

        void await(Object monitor, long millis) throws InterruptedException;
    }

    public static volatile Keeper keeper;

    private Gate() {}

    public static void pass(int gate) {
        Keeper current = keeper;
        if (current != null) {
            current.pass(gate);
        }
    }

    public static void await(Object monitor) throws InterruptedException {
        await(monitor, 0);
    }

    public static void await(Object monitor, long millis) throws InterruptedException {
        Keeper current = keeper;
        if (current == null) {
            monitor.wait(millis);
        } else {
            current.await(monitor, millis);
        }
    }
}
