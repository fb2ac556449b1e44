/** Takes monitors, and in `stall` ends its path while it has them. */
public class Locking {
    static final Locking SHARED = new Locking();

    static int plain() { return SHARED.one(); }
    static synchronized int locking() { return SHARED.lockedOne(); }
    int one() { return 1; }
    synchronized int lockedOne() { return 1; }

    static void block() { synchronized (SHARED) {} }

    static synchronized void stall() throws Exception {
        synchronized (SHARED) { SHARED.wait(); }
    }

    static int held() { return (Thread.holdsLock(SHARED) ? 1 : 0) + (Thread.holdsLock(Locking.class) ? 1 : 0); }
}
