package app;

/** Flow control: a sender spends one credit for each message. */
public final class Credits {
    private long available;

    public synchronized void grant(int count) {
        if (count <= 0) {
            throw new IllegalArgumentException("count must be positive");
        }
        available += count;
        notifyAll();
    }

    /** Blocks until there is a credit. */
    public synchronized void spend() throws InterruptedException {
        while (available == 0) {
            wait();
        }
        available--;
    }

    public synchronized long available() {
        return available;
    }
}
