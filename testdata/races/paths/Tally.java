import java.util.concurrent.atomic.AtomicInteger;

public class Tally {
    private int count;

    public static int racy(int step) throws InterruptedException {
        Tally tally = new Tally();
        Thread other = new Thread(() -> tally.count += step);
        other.start();
        tally.count += 1;
        other.join();
        if (tally.count == 7) {
            throw new IllegalStateException();
        }
        return tally.count;
    }

    public static int atomic(int step) throws InterruptedException {
        AtomicInteger count = new AtomicInteger();
        Thread other = new Thread(() -> count.addAndGet(step));
        other.start();
        count.addAndGet(step);
        other.join();
        return count.get();
    }

    public static int crossed() throws InterruptedException {
        Object first = new Object();
        Object second = new Object();
        Thread other = new Thread(() -> both(second, first));
        other.start();
        both(first, second);
        other.join();
        return 1;
    }

    private static void both(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                inner.notifyAll();
            }
        }
    }
}
