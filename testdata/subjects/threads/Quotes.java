package threads;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A service with a pool of its own, which a test has to close. */
public class Quotes implements AutoCloseable {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);

    public int cheapest(int weight) throws InterruptedException {
        Future<Integer> road = pool.submit(() -> weight > 100 ? weight * 2 : 50);
        Future<Integer> air = pool.submit(() -> {
            if (weight == 4711) {
                throw new IllegalArgumentException("too heavy");
            }
            return weight * 3;
        });
        try {
            return Math.min(road.get(), air.get());
        } catch (ExecutionException failure) {
            return -1;
        }
    }

    @Override
    public void close() throws InterruptedException {
        pool.shutdown();
        pool.awaitTermination(5, TimeUnit.SECONDS);
    }
}
