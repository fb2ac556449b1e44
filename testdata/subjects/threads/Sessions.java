package threads;

import java.lang.ref.Cleaner;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Its initialiser starts three harmless threads, and adds a hook. */
public final class Sessions {
    private static final Map<String, Long> EXPIRY = new ConcurrentHashMap<>();
    private static final Cleaner CLEANER = Cleaner.create();

    static {
        Thread sweeper = new Thread(new Sweeper(), "sweeper");
        sweeper.setDaemon(true);
        sweeper.start();
        Runtime.getRuntime().addShutdownHook(new Thread(Sessions::sweep));
        Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        }).scheduleAtFixedRate(EXPIRY::clear, 1, 1, TimeUnit.HOURS);
    }

    private Sessions() {}

    public static String normalise(String id) {
        return id.isEmpty() ? "anonymous" : id;
    }

    public static int count() {
        return EXPIRY.size();
    }

    static void sweep() {
        EXPIRY.clear();
    }
}

class Sweeper implements Runnable {
    @Override
    public void run() {
        try {
            while (true) {
                Thread.sleep(100);
                Sessions.sweep();
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}
