package threads;

import java.util.List;
import java.util.concurrent.*;

public class Courier {
    private final List<Integer> delivered = new CopyOnWriteArrayList<>();

    public int racy(int parcel) {
        if (parcel < 0) return -1;
        CompletableFuture.runAsync(() -> delivered.add(parcel));
        return delivered.size();
    }

    public CompletableFuture<String> label(int weight, Executor executor) {
        return CompletableFuture.supplyAsync(() -> weight > 30 ? "heavy" : "light", executor);
    }

    public CompletableFuture<Integer> surcharge(CompletableFuture<Integer> price) {
        return price.thenApply(p -> p > 100 ? p + 5 : p).exceptionally(e -> 0);
    }

    public CompletableFuture<Integer> quote(int km) {
        if (km < 0) return CompletableFuture.failedFuture(new IllegalArgumentException("km"));
        return CompletableFuture.completedFuture(km * 3);
    }
}
