package app;

/** Holds callers back until start-up is over. */
public final class StartGate {
    private final Object lock = new Object();
    private volatile boolean open;

    public void awaitOpen() throws InterruptedException {
        synchronized (lock) {
            while (!open) {
                lock.wait();
            }
        }
    }

    public void open() {
        synchronized (lock) {
            open = true;
            lock.notifyAll();
        }
    }

    public boolean isOpen() {
        return open;
    }
}
