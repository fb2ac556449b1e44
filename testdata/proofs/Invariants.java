package explain;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Each `return 77` is dead, though its method alone does not show that. */
class Kept {
    private enum Gear { LOW, HIGH }

    private final List<String> names = new ArrayList<>();
    private final int capacity;
    private int phase = 1;
    private int level;

    Kept(int capacity) {
        if (capacity < 1) throw new IllegalArgumentException();
        this.capacity = capacity;
    }

    void advance() {
        phase = phase == 1 ? 5 : 1;
    }

    void raise() {
        if (level < 3) level++;
    }

    int byPhase() {
        return phase == 3 ? 77 : 0;
    }

    int byLevel() {
        return level > 3 ? 77 : 0;
    }

    int byCapacity() {
        return capacity == 0 ? 77 : 0;
    }

    int byNames() {
        return names == null ? 77 : names.size();
    }

    int sum(int[] values) {
        int sum = 0;
        for (int at = 0; at < values.length; at++) sum += helper(at);
        return sum;
    }

    private int helper(int index) {
        return index < 0 ? 77 : index;
    }

    int byGear(boolean isFast) {
        switch (isFast ? Gear.HIGH : Gear.LOW) {
            case LOW: return 1;
            case HIGH: return 2;
            default: throw new AssertionError();
        }
    }
}

/** Some program reaches each `return 77`, though no test of ours does. */
class Broken {
    @Deprecated private int injected = 1;
    private int named = 1;
    private int counted;
    private int reentered;
    private final int late;
    int open = 1;

    Broken() {
        setUp();
        late = 5;
    }

    void setUp() {}

    String field() {
        return "named";
    }

    void count() {
        counted++;
    }

    int afterOverflow() {
        return counted < 0 ? 77 : 0;
    }

    int whileConstructed() {
        return late == 0 ? 77 : 0;
    }

    int byFramework() {
        return injected == 918_273 ? 77 : 0;
    }

    int byReflection() {
        return named == 918_273 ? 77 : 0;
    }

    int byCallback() {
        reentered = 1;
        setUp();
        return reentered == 2 ? 77 : 0;
    }

    void reenter() {
        reentered = 2;
    }

    int byAlias(Broken other) {
        reentered = 1;
        other.reentered = 2;
        return reentered == 2 ? 77 : 0;
    }

    int direct() {
        return handedOut(1);
    }

    IntUnaryOperator handle() {
        return Broken::handedOut;
    }

    private static int handedOut(int n) {
        return n == 918_273 ? 77 : 0;
    }

    static class Stored implements Serializable {
        private static final long serialVersionUID = 1;
        private int version = 2;

        int byStream() {
            return version == 1 ? 77 : 0;
        }
    }

    static class Escaping {
        static Escaping last;
        private final int size;

        Escaping(boolean fails) {
            last = this;
            if (fails) throw new IllegalStateException();
            size = 4;
        }

        int halfMade() {
            return size == 0 ? 77 : 0;
        }
    }
}

class Raced {
    private int level;

    synchronized void touch() {}

    void raise() {
        if (level < 3) level++;
    }

    int byTwoThreads() {
        return level > 3 ? 77 : 0;
    }
}

class Finalized {
    private final Object handle;

    Finalized(String name) {
        if (name.isEmpty()) throw new IllegalArgumentException();
        handle = new Object();
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        close();
    }

    int close() {
        return handle == null ? 77 : 0;
    }
}

class Signal {
    volatile boolean isDone;
}

class Awaiting {
    private int level;

    void raise() {
        level = 2;
    }

    int byAnotherThread(Signal signal) {
        level = 1;
        while (!signal.isDone) {}
        return level == 2 ? 77 : 0;
    }
}
