package explain;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A program, a factory and a test that each open a lock. */
public final class LockDemo {
    @Retention(RetentionPolicy.RUNTIME)
    @interface BeforeEach {}

    private Lock lock;

    public static Lock opened() {
        Lock lock = new Lock();
        for (int i = 0; i < 40; i++) {
            lock.turn(Lock.digit(lock.secret()));
        }
        return lock;
    }

    public static void main(String[] args) {
        Lock lock = opened();
        lock.take(120);
        lock.take(900);
        lock.take(30);
        System.exit(0);
    }

    @BeforeEach
    void open() {
        lock = opened();
    }

    void takesOne() {
        lock.take(1);
    }

    void takesNothing() {}
}
