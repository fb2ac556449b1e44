package kinds;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** It hands its lock to the caller, gives up, times out and tells who waits, all by design. */
public final class Turnstile {
    private final ReentrantLock lock = new ReentrantLock();
    private int passed;

    public boolean enterIf(boolean isWanted) {
        lock.lock();
        if (!isWanted) {
            lock.unlock();
        }
        return isWanted;
    }

    public int count() {
        lock.lock();
        try {
            return passed;
        } finally {
            lock.unlock();
        }
    }

    public boolean tryEnter() {
        return lock.tryLock();
    }

    public boolean tryEnter(boolean isPatient) throws InterruptedException {
        return lock.tryLock(1, isPatient ? TimeUnit.SECONDS : TimeUnit.MICROSECONDS);
    }

    public boolean isBusy() {
        return lock.isLocked();
    }
}
