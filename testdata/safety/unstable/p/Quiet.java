package p;

import java.io.File;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Harm lies near each of its decisions, but only those in a {@code guarded...} method can lead there. */
public class Quiet implements Cloneable {
    private static final Logger LOG = Logger.getLogger("quiet");
    private static final System.Logger SYSTEM_LOG = System.getLogger("quiet");
    private static Logger unset;
    private static final Runnable CLEAN = Quiet::clean;
    private static final Quiet ONE = new Quiet();

    private Quiet() {}

    private static void clean() {
        new File(System.getenv("DEMO_CACHE"), "kept").delete();
    }

    @Override
    protected Object clone() {
        clean();
        return ONE;
    }

    public static int logged(int count) {
        try {
            if (LOG.isLoggable(Level.FINE)) {
                LOG.log(Level.FINE, "{0} of " + count, new Object[] {ONE});
            }
            return 11;
        } catch (RuntimeException e) {
            clean();
            return 0;
        }
    }

    public static int locked() {
        ReentrantLock lock = new ReentrantLock();
        if (System.getenv("DEMO_MODE") != null) {
            lock.isLocked();
        }
        return 12;
    }

    public static int guardedByMissingLogger() {
        try {
            if (System.getenv("DEMO_MODE") != null) {
                unset.info("set");
            }
        } catch (RuntimeException e) {
            clean();
        }
        return 1;
    }

    public static int guardedByObjectForMessage() {
        try {
            if (System.getenv("DEMO_MODE") != null) {
                SYSTEM_LOG.log(System.Logger.Level.INFO, ONE);
            }
        } catch (RuntimeException e) {
            clean();
        }
        return 1;
    }

    public static int guardedMessage(String name) {
        boolean isDone = false;
        try {
            if (LOG.isLoggable(Level.FINE)) {
                LOG.fine("for " + name.trim());
            }
            isDone = true;
        } catch (RuntimeException e) {
            // The next statement deals with it.
        }
        if (!isDone) {
            clean();
        }
        return 1;
    }

    public static int guardedClosing() {
        Stream<String> stream = Stream.of("a").flatMap(it -> Stream.of(it).onClose(CLEAN));
        if (System.getenv("DEMO_MODE") != null) {
            stream.count();
        }
        return 1;
    }
}
