package threads;

import java.io.File;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

/** Only `label` can be tested in full. */
public class Careless {
    static int announcements;

    private volatile String status;

    public static String label(int size) {
        return size > 9 ? "large" : "small";
    }

    public void announce(int size) {
        CompletableFuture.runAsync(() -> status = size > 9 ? "large" : "small");
    }

    public int statusLength() {
        return status.length();
    }

    public static int hope() throws InterruptedException {
        Careless careless = new Careless();
        new Thread(() -> careless.status = "done").start();
        Thread.sleep(1);
        return careless.status.length();
    }

    public static void count() {
        CompletableFuture.runAsync(() -> announcements++);
    }

    public static void waitAtNight() throws InterruptedException {
        if (System.getenv("NIGHTLY") != null) {
            Thread.sleep(60_000);
        }
    }

    public static void transfer() throws InterruptedException {
        StringBuffer from = new StringBuffer(), to = new StringBuffer();
        Thread back = new Thread(() -> lockBoth(to, from));
        back.start();
        lockBoth(from, to);
        back.join();
    }

    private static void lockBoth(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                second.notifyAll();
            }
        }
    }

    public static void leak() {
        Executors.newSingleThreadExecutor().execute(() -> {});
    }

    public static void purge() {
        CompletableFuture.runAsync(() -> new File("cache").delete());
    }

    public static void purgeIfLate() throws InterruptedException {
        Careless careless = new Careless();
        Thread writer = new Thread(() -> careless.status = "done");
        writer.start();
        if (careless.status != null) {
            new File("cache").delete();
        }
        writer.join();
    }
}
