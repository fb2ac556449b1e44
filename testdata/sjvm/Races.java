import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Each result depends on the schedule, and each name starts with what must become of it. */
public class Races {
    int count;
    volatile boolean isDone;

    static void both(Runnable first, Runnable second) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        for (Future<?> it : List.of(pool.submit(first), pool.submit(second))) it.get();
        pool.shutdown();
    }

    public static int unstable_readBeforeWrite() {
        Races it = new Races();
        new Thread(() -> it.count = 1).start();
        return it.count;
    }

    public static int unstable_readAfterSleep() throws Exception {
        Races it = new Races();
        new Thread(() -> it.isDone = true).start();
        Thread.sleep(2);
        return it.isDone ? 1 : 0;
    }

    public static int unstable_writeAfterSubmit() {
        Races it = new Races();
        CompletableFuture<Void> done = CompletableFuture.runAsync(() -> it.isDone = it.count > 0);
        it.count = 1;
        done.join();
        return it.isDone ? 1 : 0;
    }

    public static int unstable_lostUpdate() throws Exception {
        Races it = new Races();
        both(() -> it.count++, () -> it.count++);
        return it.count;
    }

    public static int unstable_lastWriterUnderLock() throws Exception {
        Races it = new Races();
        Lock lock = new ReentrantLock();
        both(() -> { lock.lock(); it.count = 1; lock.unlock(); }, () -> { lock.lock(); it.count = 2; lock.unlock(); });
        return it.count;
    }

    public static int unstable_orderOfFinishing() throws Exception {
        List<Integer> order = Collections.synchronizedList(new ArrayList<>());
        both(() -> order.add(1), () -> order.add(2));
        return order.get(0);
    }

    public static int unstable_ticket() throws Exception {
        AtomicInteger next = new AtomicInteger();
        int[] tickets = new int[2];
        both(() -> tickets[0] = next.incrementAndGet(), () -> tickets[1] = next.incrementAndGet());
        return tickets[0];
    }

    public static int unstable_onlyTheOtherIsJoined() {
        Races it = new Races();
        CompletableFuture.runAsync(() -> it.count = 1);
        CompletableFuture.runAsync(() -> {}).join();
        return it.count;
    }

    public static int unstable_stageOfAFutureThatHappensToBeDone() throws Exception {
        Races it = new Races();
        CompletableFuture<Void> early = CompletableFuture.runAsync(() -> {});
        Thread.sleep(1);
        early.thenRun(() -> it.count = 1);
        return it.count;
    }

    public static int unstable_concurrentList() {
        List<Integer> list = new CopyOnWriteArrayList<>();
        CompletableFuture.runAsync(() -> list.add(1));
        return list.size();
    }

    public static int unstable_parallelForEach() {
        Races it = new Races();
        IntStream.range(0, 4).parallel().forEach(n -> it.count += n);
        return it.count;
    }

    public static boolean unstable_isDone() { return CompletableFuture.runAsync(() -> {}).isDone(); }

    public static boolean unstable_isAlive() {
        Thread thread = new Thread(() -> {});
        thread.start();
        return thread.isAlive();
    }

    public static Object unstable_name() { return new Thread().toString(); }

    public static int unstable_statistics() { return ForkJoinPool.commonPool().getPoolSize(); }

    public static long unstable_delay() {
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

    public static int unstable_sweptInTheBackground() {
        Swept.ENTRIES.put("a", "b");
        return Swept.ENTRIES.size();
    }

    public static void lingering_pool() { Executors.newFixedThreadPool(1).execute(() -> {}); }

    public static void lingering_timer() { new Timer(); }

    public static void lingering_taskInCommonPool() { CompletableFuture.runAsync(LockSupport::park); }

    public static void lingering_delayedTask() { new CompletableFuture<>().orTimeout(1, TimeUnit.HOURS); }
}
