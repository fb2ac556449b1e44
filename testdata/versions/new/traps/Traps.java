package traps;

import java.io.Serializable;
import java.util.EnumSet;

// Each class that the test names behaves otherwise, though its own code is the same or equivalent.

class Overridden {
    public int f(int x) {
        return x + x;
    }

    static class Below extends Overridden {
        @Override
        public int f(int x) {
            return 7;
        }
    }
}

class Base {
    public int rate() {
        return 2;
    }
}

class Heir extends Base {}

enum Level { HIGH, LOW, NONE }

class Counter {
    static int levels() {
        return EnumSet.allOf(Level.class).size();
    }
}

class Ranker {
    static int rank(Level level) {
        return level.ordinal();
    }
}

class Mark {}

class Checker {
    static boolean isCloneable() {
        Object marks = new Mark[0];
        return marks instanceof Cloneable[];
    }
}

class Money {
    @Override
    public String toString() {
        return "EUR 1";
    }
}

record Price(Money money) {}

class Box<T extends Money> {
    String show(T content) {
        return String.valueOf(content);
    }
}

class Holder {
    int value;

    int get() {
        return value;
    }
}

class Hider extends Holder {
    int value;
}

class Writer {
    static int write(Hider hider) {
        hider.value = 5;
        return hider.get();
    }
}

class Stored implements Serializable {
    private transient int count = 1;
}

@interface Retry {
    int times() default 3;
}

class Narrowed {
    void run() {}
}
