package traps;

import java.io.Serializable;
import java.util.EnumSet;

// Each class that the test names behaves otherwise, though its own code is the same or equivalent.

class Overridden {
    public int f(int x) {
        return x * 2;
    }

    static class Below extends Overridden {}
}

class Base {
    public int rate() {
        return 1;
    }
}

class Heir extends Base {}

enum Level { LOW, HIGH }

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

class Mark implements Cloneable {}

class Checker {
    static boolean isCloneable() {
        Object marks = new Mark[0];
        return marks instanceof Cloneable[];
    }
}

class Money {
    @Override
    public String toString() {
        return "1 EUR";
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

class Hider extends Holder {}

class Writer {
    static int write(Hider hider) {
        hider.value = 5;
        return hider.get();
    }
}

class Stored implements Serializable {
    private int count = 1;
}

@interface Retry {
    int times() default 1;
}

class Narrowed {
    public void run() {}
}
