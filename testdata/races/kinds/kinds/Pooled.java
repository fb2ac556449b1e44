package kinds;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Its tasks count without a lock. */
public final class Pooled implements AutoCloseable {
    private final ExecutorService pool = Executors.newFixedThreadPool(2);
    private int done;

    public int work() throws InterruptedException, ExecutionException {
        return pool.submit(() -> ++done).get();
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
