import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Monitors {
    interface Action { void run() throws Exception; }

    static String outcome(Action action) {
        try {
            action.run();
            return "returned";
        } catch (Exception | StackOverflowError e) {
            return e.getClass().getSimpleName();
        }
    }

    synchronized <T> T locked(Callable<T> body) throws Exception { return body.call(); }
    static synchronized <T> T lockedStatically(Callable<T> body) throws Exception { return body.call(); }
    synchronized void fail() { throw new IllegalStateException(); }
    static synchronized void failStatically() { throw new IllegalStateException(); }
    synchronized void overflow() { overflow(); }

    /** Its loop jumps back to the first instruction. */
    synchronized void countDown(int times) {
        do times--; while (times > 0);
    }

    public static Object reentered() throws Exception {
        Monitors lock = new Monitors();
        List<Boolean> held = new ArrayList<>();
        synchronized (lock) {
            synchronized (lock) {
                lock.locked(() -> held.add(Thread.holdsLock(lock)));
                held.add(Thread.holdsLock(lock));
            }
            held.add(Thread.holdsLock(lock));
            held.add(Thread.holdsLock(new Monitors()));
        }
        held.add(Thread.holdsLock(lock));
        lock.countDown(3);
        held.add(Thread.holdsLock(lock));
        return held;
    }

    public static Object ofClasses() throws Exception {
        class Unmirrored {
            synchronized boolean holdsClass() { return Thread.holdsLock(getClass()); }
        }
        List<Boolean> held = new ArrayList<>(List.of(new Unmirrored().holdsClass()));
        held.add(lockedStatically(() -> Thread.holdsLock(Monitors.class)));
        held.add(lockedStatically(() -> Thread.holdsLock(Object.class)));
        synchronized (Monitors.class) {
            lockedStatically(() -> null);
            held.add(Thread.holdsLock(Monitors.class));
        }
        held.add(Thread.holdsLock(Monitors.class));
        return held;
    }

    public static Object releasedByExceptions() {
        Monitors lock = new Monitors();
        List<Object> out = new ArrayList<>();
        for (Action action : List.<Action>of(lock::fail, Monitors::failStatically, lock::overflow,
                () -> { synchronized (lock) { lock.fail(); } },
                () -> lock.locked(() -> Monitors.class.getDeclaredMethod("failStatically").invoke(null)))) {
            out.add(List.of(outcome(action), Thread.holdsLock(lock), Thread.holdsLock(Monitors.class)));
        }
        synchronized (lock) {
            out.add(List.of(outcome(lock::fail), Thread.holdsLock(lock)));
        }
        return out;
    }

    public static Object heldBeneathTheJdk() throws Exception {
        Hashtable<String, Boolean> table = new Hashtable<>();
        Monitors lock = new Monitors();
        Method locked = Monitors.class.getDeclaredMethod("locked", Callable.class);
        return List.of(table.computeIfAbsent("key", key -> Thread.holdsLock(table)), Thread.holdsLock(table),
                locked.invoke(lock, (Callable<Boolean>) () -> Thread.holdsLock(lock)), Thread.holdsLock(lock));
    }

    public static Object onlyForTheOwner() {
        Object lock = new Object(), absent = null;
        List<String> out = new ArrayList<>();
        for (Action action : List.<Action>of(lock::notify, lock::notifyAll, lock::wait, () -> lock.wait(1), () -> lock.wait(1, 1),
                () -> lock.wait(-1), () -> lock.wait(1, -1), () -> Thread.holdsLock(null), () -> { synchronized (absent) {} })) {
            synchronized (out) {
                out.add(outcome(action));
            }
        }
        synchronized (lock) {
            out.addAll(List.of(outcome(lock::notify), outcome(lock::notifyAll), outcome(() -> lock.wait(-1))));
        }
        return out;
    }
}
