package app;

import java.util.concurrent.CompletableFuture;

/** Calls its collaborator from other threads. */
public class Exchange {
    private final Rates rates;

    public Exchange(Rates rates) {
        this.rates = rates;
    }

    public boolean isDearer() {
        CompletableFuture<Integer> abroad = CompletableFuture.supplyAsync(() -> rates.of("NZD"));
        int home = rates.of("EUR");
        abroad.join();
        return home > 7;
    }

    public boolean isCheap() {
        return CompletableFuture.supplyAsync(() -> rates.of("NZD")).join() == 3;
    }

    public int firstTicket() {
        if (rates.nextTicket() != 4711) {
            return -1;
        }
        CompletableFuture<Void> other = CompletableFuture.runAsync(rates::nextTicket);
        int own = rates.nextTicket();
        other.join();
        return own;
    }

    public void reportLater(int amount) {
        CompletableFuture.runAsync(() -> rates.report(amount));
    }
}
