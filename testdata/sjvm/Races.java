import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Each result depends on the schedule. */
public class Races {
    int count;
    volatile boolean isDone;

    static void both(Runnable first, Runnable second) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (Future<?> it : List.of(pool.submit(first), pool.submit(second))) it.get();
        pool.shutdown();
    }

    public static int readBeforeWrite() {
        Races it = new Races();
        new Thread(() -> it.count = 1).start();
        return it.count;
    }

    public static int readAfterSleep() throws Exception {
        Races it = new Races();
        new Thread(() -> it.isDone = true).start();
        Thread.sleep(2);
        return it.isDone ? 1 : 0;
    }

    public static int writeAfterSubmit() {
        Races it = new Races();
        CompletableFuture<Void> done = CompletableFuture.runAsync(() -> it.isDone = it.count > 0);
        it.count = 1;
        done.join();
        return it.isDone ? 1 : 0;
    }

    public static int lostUpdate() throws Exception {
        Races it = new Races();
        both(() -> it.count++, () -> it.count++);
        return it.count;
    }

    public static int lastWriterUnderLock() throws Exception {
        Races it = new Races();
        Lock lock = new ReentrantLock();
        both(() -> { lock.lock(); it.count = 1; lock.unlock(); }, () -> { lock.lock(); it.count = 2; lock.unlock(); });
        return it.count;
    }

    public static int orderOfFinishing() throws Exception {
        List<Integer> order = Collections.synchronizedList(new ArrayList<>());
        both(() -> order.add(1), () -> order.add(2));
        return order.get(0);
    }

    public static int ticket() throws Exception {
        AtomicInteger next = new AtomicInteger();
        int[] tickets = new int[2];
        both(() -> tickets[0] = next.incrementAndGet(), () -> tickets[1] = next.incrementAndGet());
        return tickets[0];
    }

    public static int onlyTheOtherIsJoined() {
        Races it = new Races();
        CompletableFuture.runAsync(() -> it.count = 1);
        CompletableFuture.runAsync(() -> {}).join();
        return it.count;
    }

    public static int stageOfAFutureThatHappensToBeDone() throws Exception {
        Races it = new Races();
        CompletableFuture<Void> early = CompletableFuture.runAsync(() -> {});
        Thread.sleep(1);
        early.thenRun(() -> it.count = 1);
        return it.count;
    }

    public static int concurrentList() {
        List<Integer> list = new CopyOnWriteArrayList<>();
        CompletableFuture.runAsync(() -> list.add(1));
        return list.size();
    }

    public static int parallelForEach() {
        Races it = new Races();
        IntStream.range(0, 4).parallel().forEach(n -> it.count += n);
        return it.count;
    }

    public static boolean isDone() { return CompletableFuture.runAsync(() -> {}).isDone(); }

    public static boolean isAlive() {
        Thread thread = new Thread(() -> {});
        thread.start();
        return thread.isAlive();
    }

    public static Object name() { return new Thread().toString(); }

    public static int statistics() { return ForkJoinPool.commonPool().getPoolSize(); }

    public static long delay() {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        long delay = pool.schedule(() -> {}, 1, TimeUnit.DAYS).getDelay(TimeUnit.NANOSECONDS);
        pool.shutdownNow();
        return delay;
    }

    static class Swept {
        static final Map<String, String> ENTRIES = new ConcurrentHashMap<>();

        static {
            new Timer(true).schedule(new TimerTask() {
                @Override
                public void run() { ENTRIES.clear(); }
            }, 60_000);
        }
    }

    public static int sweptInTheBackground() {
        Swept.ENTRIES.put("a", "b");
        return Swept.ENTRIES.size();
    }

    static class Watched {
        static final AtomicInteger LEVEL = new AtomicInteger();
        static volatile Races current;

        static {
            Thread daemon = new Thread(() -> {
                LEVEL.set(0);
                current.count = 0;
            });
            daemon.setDaemon(true);
            daemon.start();
        }
    }

    public static int overwrittenBesideADaemon() {
        Watched.LEVEL.set(5);
        return Watched.LEVEL.get();
    }

    public static int madeBesideADaemon() {
        Watched.current = new Races();
        Watched.current.count = 5;
        return Watched.current.count;
    }

    public static int taskThatIsCancelledInTime() {
        Races it = new Races();
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        pool.schedule(() -> it.count = 1, 1, TimeUnit.SECONDS);
        pool.shutdownNow();
        return it.count;
    }

    public static int oneThreadWithTwoSources() throws Exception {
        Races it = new Races();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        both(() -> pool.execute(() -> it.count = 1), () -> pool.execute(() -> it.count = 2));
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        return it.count;
    }

    public static boolean threadOfATask() {
        Races it = new Races();
        Thread caller = Thread.currentThread();
        ForkJoinPool.commonPool().submit(() -> it.isDone = Thread.currentThread() == caller).join();
        return it.isDone;
    }

    public static boolean flagOfANewThread() {
        Thread thread = new Thread();
        thread.interrupt();
        return thread.isInterrupted();
    }
}
