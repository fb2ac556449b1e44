package explain;

/** No caller gets a method of this class to return 77. */
class Dead {
    enum Mode { ON, OFF }

    private int low, high;

    void set(int low, int high) {
        this.low = low;
        this.high = high;
    }

    int fields(int n) {
        return n > low && n < high && high <= low ? 77 : 0;
    }

    static int constants(Mode mode) {
        return mode != null && mode != Mode.ON && mode != Mode.OFF ? 77 : 0;
    }

    static int boxes(Integer n) {
        if (n == null || n < 0) {
            throw new IllegalArgumentException("n = " + n);
        }
        return n / 2 > n ? 77 : 0;
    }
}

/** No test gets a method of this class to return 77, or to overflow, but some program can. */
class Dormant {
    private volatile boolean isSet;
    private int level;

    protected boolean isEnabled() {
        return false;
    }

    int overridden() {
        return isEnabled() ? 77 : 0;
    }

    int subclassed() {
        return this instanceof Runnable ? 77 : 0;
    }

    int raced() {
        return !isSet && isSet ? 77 : 0;
    }

    int locked() {
        int before = level;
        synchronized (this) {
            return level != before ? 77 : 0;
        }
    }

    private void raise() {
        level = 5;
    }

    int raised() {
        return level == 5 ? 77 : 0;
    }

    static int asserted(int n) {
        assert n > 0;
        return n <= 0 ? 77 : 0;
    }

    static int huge(String s) {
        return s.length() > 1_000_000_000 ? 77 : 0;
    }

    static long late() {
        return System.nanoTime() + 1;
    }
}

/** As for {@link Dormant}, by the state of the JVM or of other classes. */
class Ambient {
    enum Size {
        SMALL(Limits.size);

        final int limit;

        Size(int limit) {
            this.limit = limit;
        }
    }

    static int constant(Size size) {
        return size.limit == 9 ? 77 : 0;
    }

    static int counted() {
        return Ticket.NUMBER == 2 ? 77 : 0;
    }

    static int relayed() {
        return Relay.SIZE == 9 ? 77 : 0;
    }

    static int loader() {
        return Thread.currentThread().getContextClassLoader() == null ? 77 : 0;
    }

    static int locked() {
        return Thread.holdsLock(Ambient.class) ? 77 : 0;
    }

    static int notified(boolean isNeeded) {
        try {
            Ambient.class.notify();
            return isNeeded ? 77 : 0;
        } catch (IllegalMonitorStateException e) {
            return 0;
        }
    }

    static int pooled() {
        return java.util.concurrent.ForkJoinTask.inForkJoinPool() ? 77 : 0;
    }

    static int named() {
        return Ambient.class.getModule().isNamed() ? 77 : 0;
    }

    static int cookies() {
        return java.net.CookieHandler.getDefault() != null ? 77 : 0;
    }

    static int broken() {
        return System.out.checkError() ? 77 : 0;
    }

    static int merged() {
        return System.out == System.err ? 77 : 0;
    }

    static int optional(boolean isNeeded) {
        try {
            return Relay.none();
        } catch (NoClassDefFoundError e) {
            return isNeeded ? 77 : 0;
        }
    }

    /** The one branch that is proved, and the last, so the others were tried too. */
    static int never(int n) {
        return n > 5 && n < 3 ? 1 : 0;
    }
}

class Limits {
    static int size = 3;
    static final java.util.concurrent.atomic.AtomicInteger TICKETS = new java.util.concurrent.atomic.AtomicInteger();
}

class Ticket {
    static final int NUMBER = Limits.TICKETS.incrementAndGet();
}

class Copy {
    static final int SIZE = Limits.size;
}

class Relay {
    static final int SIZE = Copy.SIZE;

    static int none() {
        return 0;
    }
}
