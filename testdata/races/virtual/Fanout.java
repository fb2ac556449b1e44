/** Each call starts a virtual thread that counts without a lock. */
public final class Fanout {
    private int done;

    public int work() throws InterruptedException {
        int[] ticket = new int[1];
        Thread.startVirtualThread(() -> ticket[0] = ++done).join();
        return ticket[0];
    }
}
