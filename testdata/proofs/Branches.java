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
