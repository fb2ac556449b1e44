package kinds;

/** Each call starts a thread that counts without the lock. */
public final class Splitter {
    private int done;

    public int work() throws InterruptedException {
        int[] ticket = new int[1];
        Thread helper = new Thread(() -> ticket[0] = ++done);
        helper.start();
        helper.join();
        return ticket[0];
    }
}
