import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Work on other threads whose results are the same in every schedule. */
public class ManyThreads {
    private static final ExecutorService SHARED = Executors.newFixedThreadPool(2, task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    public static Object startAndJoin() throws Exception {
        int[] cells = {1, 2};
        Thread first = new Thread(() -> cells[0] *= 10), second = new Thread(() -> cells[1] *= 10);
        List<Object> out = new ArrayList<>(List.of(first.isAlive()));
        first.start();
        second.start();
        first.join();
        second.join(5000);
        out.addAll(List.of(Arrays.toString(cells), first.isAlive(), second.isAlive()));
        try {
            first.start();
        } catch (IllegalThreadStateException again) {
            out.add("started twice");
        }
        return out;
    }

    public static Object uncaught() throws Exception {
        String[] seen = new String[1];
        Thread thread = new Thread(() -> { throw new IllegalStateException("lost"); });
        thread.setUncaughtExceptionHandler((failed, exception) -> seen[0] = exception.getMessage());
        thread.start();
        thread.join();
        return seen[0];
    }

    public static Object interrupted() throws Exception {
        List<String> out = new ArrayList<>();
        Thread.currentThread().interrupt();
        try {
            TimeUnit.SECONDS.sleep(3);
        } catch (InterruptedException expected) {
            out.add("flag " + Thread.interrupted());
        }
        return out;
    }

    public static Object shortWaits() throws Exception {
        Object lock = new Object();
        Thread.sleep(1);
        synchronized (lock) {
            lock.wait(1);
        }
        return Arrays.asList(new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS),
                new LinkedBlockingQueue<>().poll(500, TimeUnit.MICROSECONDS), new Semaphore(0).tryAcquire(0, TimeUnit.DAYS));
    }

    public static Object fixedPool() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Callable<Integer>> tasks = new ArrayList<>();
        for (int n = 0; n < 5; n++) {
            int base = n;
            tasks.add(() -> base * base);
        }
        List<Object> out = new ArrayList<>();
        for (Future<Integer> future : pool.invokeAll(tasks)) out.add(future.get());
        try {
            pool.submit(() -> { throw new java.io.IOException("broken"); }).get(5, TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            out.add(failure.getCause().getMessage());
        }
        int[] cells = new int[3];
        for (int at : new int[] {0, 1, 2}) pool.execute(() -> cells[at] = at + 1);
        pool.shutdown();
        out.add(pool.awaitTermination(1, TimeUnit.MINUTES));
        return out + Arrays.toString(cells);
    }

    public static Object singleThread() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        List<Integer> order = new ArrayList<>();
        pool.execute(() -> order.add(1));
        pool.execute(() -> order.add(2));
        pool.submit(() -> order.add(3)).get();
        pool.shutdownNow();
        return order;
    }

    public static Object locksInOneOrder() throws Exception {
        Object outer = new Object();
        Lock inner = new ReentrantLock();
        AtomicInteger sum = new AtomicInteger();
        Runnable add = () -> {
            synchronized (outer) {
                inner.lock();
                sum.addAndGet(2);
                inner.unlock();
            }
        };
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        return sum.get();
    }

    public static Object unawaited() {
        List<String> own = new ArrayList<>();
        CompletableFuture.runAsync(() -> own.add("late " + (SHARED != null)));
        return "gone";
    }

    public static Object sharedPool() throws Exception {
        return SHARED.submit(() -> "a").get() + SHARED.submit(() -> "b").get();
    }

    public static Object latchAndSum() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        CountDownLatch done = new CountDownLatch(3);
        AtomicInteger sum = new AtomicInteger();
        for (int amount : new int[] {1, 20, 300}) {
            pool.execute(() -> {
                sum.addAndGet(amount);
                done.countDown();
            });
        }
        boolean isDone = done.await(2, TimeUnit.SECONDS);
        pool.shutdown();
        return isDone + " " + sum.get();
    }

    public static Object stages() {
        StringBuilder log = new StringBuilder();
        CompletableFuture<Integer> price = CompletableFuture.supplyAsync(() -> 20).thenApply(it -> it + 1)
                .thenApplyAsync(it -> { log.append(it); return it * 2; });
        CompletableFuture<Integer> tax = CompletableFuture.<Integer>supplyAsync(() -> { throw new ArithmeticException(); })
                .exceptionally(failure -> 7);
        CompletableFuture<String> promise = new CompletableFuture<>();
        CompletableFuture.runAsync(() -> promise.complete("kept"));
        CompletableFuture.allOf(price, tax).join();
        return price.thenCombine(tax, Integer::sum).thenCompose(it -> promise.thenApply(text -> text + it)).join() + log;
    }

    public static Object timeLimit() {
        return CompletableFuture.supplyAsync(() -> "quick").orTimeout(10, TimeUnit.SECONDS).join();
    }

    public static Object parallelStreams() {
        List<Integer> numbers = IntStream.range(0, 20).boxed().collect(Collectors.toList());
        int[] squares = new int[20];
        numbers.parallelStream().forEach(it -> squares[it] = it * it);
        return List.of(numbers.parallelStream().mapToInt(it -> it).sum(), Arrays.toString(squares),
                numbers.parallelStream().filter(it -> it % 3 == 0).map(String::valueOf).collect(Collectors.toList()));
    }

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) { this.n = n; }

        @Override
        protected Integer compute() {
            if (n < 2) return n;
            ForkJoinTask<Integer> left = new Fibonacci(n - 1).fork();
            return new Fibonacci(n - 2).compute() + left.join();
        }
    }

    public static Object forkAndJoin() {
        ForkJoinPool pool = new ForkJoinPool(2);
        try {
            return pool.invoke(new Fibonacci(7));
        } finally {
            pool.shutdown();
        }
    }

    public static Object scheduled() throws Exception {
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        pool.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
        String result = pool.schedule(() -> "soon", 1, TimeUnit.MILLISECONDS).get();
        pool.shutdownNow();
        return result;
    }

    public static Object timer() throws Exception {
        Timer timer = new Timer();
        CompletableFuture<String> rung = new CompletableFuture<>();
        timer.schedule(new TimerTask() {
            @Override
            public void run() {
                timer.cancel();
                rung.complete("rung");
            }
        }, 2);
        return rung.get();
    }

    static int pass(CountDownLatch gate) throws InterruptedException {
        gate.await();
        return 3;
    }

    public static Object waitsBeneathReflection() throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Method pass = ManyThreads.class.getDeclaredMethod("pass", CountDownLatch.class);
        FutureTask<Object> task = new FutureTask<>(() -> pass.invoke(null, gate));
        new Thread(task).start();
        Thread.sleep(1);
        gate.countDown();
        return task.get();
    }
}
