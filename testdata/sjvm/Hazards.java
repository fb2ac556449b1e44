import java.io.File;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** No test may do any of these. Each name starts with words of the reason. */
public class Hazards {
    static final ThreadLocal<String> USER = new ThreadLocal<>();
    static final List<String> LOG = new CopyOnWriteArrayList<>();
    static int total;
    static Hazards singleton;
    static ExecutorService lazyPool;

    volatile boolean isDone;

    static void purge() { new File("cache").delete(); }

    static boolean byChance() { return System.getenv("UNSET") != null; }

    static void nap() {
        try {
            Thread.sleep(1);
        } catch (InterruptedException stopped) {
            total--;
        }
    }

    static Thread started(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        return thread;
    }

    static void both(Runnable first, Runnable second) throws Exception {
        for (Thread it : List.of(started(first), started(second))) it.join();
    }

    public static void could_not_end__pool() { Executors.newFixedThreadPool(1).execute(() -> {}); }

    public static void could_not_end__timer() { new Timer(); }

    public static void could_not_end__join() { CompletableFuture.runAsync(() -> new CompletableFuture<>().join()); }

    public static void could_not_end__timeLimit() { new CompletableFuture<>().orTimeout(1, TimeUnit.HOURS); }

    public static void race_to_stop__pool() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(Hazards::nap);
        Thread.sleep(3);
        pool.shutdownNow();
    }

    public static void race_to_stop__future() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<?> future = pool.submit(Hazards::nap);
        Thread.sleep(3);
        future.cancel(true);
        pool.shutdown();
    }

    public static void interrupt_that_may_come__sleeper() throws Exception {
        Thread thread = started(Hazards::nap);
        Thread.sleep(3);
        thread.interrupt();
    }

    public static void end_of_a_pool__nestedTask() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(() -> pool.execute(() -> {}));
        Thread.sleep(3);
        pool.shutdown();
    }

    public static void other_tests_can_get_at__lazyPool() throws Exception {
        lazyPool = Executors.newSingleThreadExecutor();
        lazyPool.submit(() -> {}).get();
        lazyPool.shutdown();
    }

    public static void may_be_full__handOff() throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>());
        pool.submit(() -> {}).get();
        Thread.sleep(1);
        pool.submit(() -> {}).get();
        pool.shutdown();
    }

    public static void sleep__untaken() throws Exception { if (byChance()) Thread.sleep(60_000); }

    public static void start__untaken() { if (byChance()) started(() -> {}); }

    public static void Async__untaken() { if (byChance()) CompletableFuture.runAsync(() -> {}); }

    public static void take__untaken() throws Exception { if (byChance()) new LinkedBlockingQueue<>().take(); }

    public static void sleep__inHandler() throws Exception {
        try {
            Integer.parseInt(System.getProperty("port", "80"));
        } catch (NumberFormatException unfit) {
            Thread.sleep(60_000);
        }
    }

    public static void sleep__afterCheckedException() throws Exception {
        try {
            if (byChance()) new java.io.StringReader("").reset();
        } catch (java.io.IOException failed) {
            Thread.sleep(60_000);
        }
    }

    public static void busy_wait__clock() { for (long end = System.nanoTime() + 5; System.nanoTime() < end; ) {} }

    public static void busy_wait__flag() throws Exception {
        boolean[] isDone = {false};
        started(() -> isDone[0] = true);
        while (!isDone[0]) {}
    }

    public static void stop_early__anyMatch() { java.util.stream.IntStream.range(0, 4).parallel().anyMatch(it -> it > 0); }

    public static void synchronized_block__untaken() throws Exception {
        Object lock = new Object();
        both(() -> { if (byChance()) synchronized (lock) { lock.notify(); } }, () -> {});
    }

    public static void total_by_work__write() { started(() -> total = 1); }

    public static void total_by_work__read() { started(() -> { if (total > 0) nap(); }); }

    public static void total_by_work__untaken() { started(() -> { if (byChance()) total = 1; }); }

    public static void outlast__collection() { CompletableFuture.runAsync(() -> LOG.add("late")); }

    public static void isDone_by_work__singleton() {
        Hazards it = singleton = new Hazards();
        started(() -> it.isDone = true);
    }

    public static void outlast__locale() { started(() -> Locale.setDefault(Locale.FRANCE)); }

    public static void outlast__folder(Path folder) { started(() -> folder.resolve("late").toFile().mkdir()); }

    public static void test_with_files__interrupt(Path folder) { Thread.currentThread().interrupt(); }

    public static void static_state__delayedTask() {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        pool.schedule(() -> total = 1, 1, TimeUnit.SECONDS);
        pool.shutdownNow();
    }

    public static void repeats__atOnce() { Executors.newScheduledThreadPool(1).scheduleAtFixedRate(() -> {}, 0, 1, TimeUnit.HOURS); }

    public static void delete__afterTimeOut() throws Exception {
        try {
            CompletableFuture.runAsync(() -> {}).get(1, TimeUnit.SECONDS);
        } catch (TimeoutException late) {
            purge();
        }
    }

    public static void depends_on_its_thread__local() { ForkJoinPool.commonPool().submit(() -> USER.set("a")).join(); }

    public static void deadlock__monitors() throws Exception {
        Object a = new Object(), b = new Object();
        Thread first = started(() -> { synchronized (a) { synchronized (b) { a.notify(); } } });
        Thread.sleep(1);
        synchronized (b) { synchronized (a) { a.notify(); } }
        first.join();
    }

    public static void deadlock_or_endless__lockHeldFromBefore() throws Exception {
        Lock a = new ReentrantLock(), b = new ReentrantLock();
        a.lock();
        Thread other = started(() -> { b.lock(); a.lock(); a.unlock(); b.unlock(); });
        b.lock();
        b.unlock();
        a.unlock();
        other.join();
    }

    public static void deadlock_or_endless__joinUnderLock() throws Exception {
        Object lock = new Object();
        Thread other = started(() -> { synchronized (lock) { lock.notify(); } });
        Thread.sleep(1);
        synchronized (lock) { other.join(); }
    }

    public static void never_released__byThread() throws Exception { both(new ReentrantLock()::lock, () -> {}); }

    public static void open_a_latch__twice() throws Exception {
        CountDownLatch first = new CountDownLatch(1);
        both(first::countDown, first::countDown);
    }

    public static void notification_or_take__takeLoop() throws Exception {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Thread consumer = started(() -> {
            try {
                while (queue.take() > 0) {}
            } catch (InterruptedException stopped) {
                total--;
            }
        });
        queue.add(0);
        consumer.join();
    }

    public static void notification_or_wait__waitLoop() throws Exception {
        Hazards it = new Hazards();
        started(() -> { synchronized (it) { it.isDone = true; it.notifyAll(); } });
        synchronized (it) { while (!it.isDone) it.wait(); }
    }

    public static void notification_or_acquire__semaphore() throws Exception {
        Semaphore done = new Semaphore(0);
        started(done::release);
        done.acquire();
    }

    // The last, since any side that starts a thread could run its task.
    public static void delete__delayedTask() {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        pool.schedule(Hazards::purge, 1, TimeUnit.SECONDS);
        pool.shutdownNow();
    }
}
