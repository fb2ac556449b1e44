package threads;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Waits for all that it starts. */
public final class Reports {
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final ExecutorService SHARED = Executors.newFixedThreadPool(2, task -> {
        Thread thread = new Thread(task, "reports-" + IDS.incrementAndGet());
        thread.setDaemon(true);
        return thread;
    });

    private Reports() {}

    public static String grade(int score, ExecutorService executor) throws Exception {
        return executor.submit(() -> score >= 60 ? "pass" : "fail").get();
    }

    public static int gross(int net) {
        return CompletableFuture.supplyAsync(() -> net < 0 ? 0 : net)
                .thenApplyAsync(amount -> amount > 1000 ? amount + 190 : amount, SHARED)
                .join();
    }

    public static int sumOfLarge(int[] amounts) {
        return Arrays.stream(amounts).parallel().filter(amount -> amount > 10).sum();
    }

    public static int twice(int amount) throws InterruptedException {
        AtomicInteger total = new AtomicInteger();
        CountDownLatch done = new CountDownLatch(2);
        for (int worker = 0; worker < 2; worker++) {
            new Thread(() -> {
                total.addAndGet(amount > 5 ? amount : 1);
                done.countDown();
            }).start();
        }
        done.await();
        return total.get();
    }
}
