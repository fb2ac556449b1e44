package app;

import java.util.concurrent.atomic.AtomicLong;

/** Hands out ids that are unique in the process. */
public final class IdGenerator {
    private static volatile IdGenerator instance;

    private final AtomicLong last = new AtomicLong();

    private IdGenerator() {}

    public static IdGenerator getInstance() {
        if (instance == null) {
            synchronized (IdGenerator.class) {
                if (instance == null) {
                    instance = new IdGenerator();
                }
            }
        }
        return instance;
    }

    public static long nextId() {
        return getInstance().next();
    }

    public long next() {
        return last.incrementAndGet();
    }

    public long issued() {
        return last.get();
    }
}
