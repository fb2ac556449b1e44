package counting;

import java.io.IOException;
import java.io.Reader;

/** What javac compiles to more branches or lines than the source has. */
public class Idioms {
    enum Side { LEFT, RIGHT }

    record Pair(int first, String second) {
        Pair {
            if (first < 0) throw new IllegalArgumentException();
        }
    }

    static final class Name implements Comparable<Name> {
        private Name() {}

        static Name of() {
            return new Name();
        }

        @Override
        public int compareTo(Name other) {
            return other == this ? 0 : 1;
        }
    }

    @interface Generated {}

    private int cleaned;

    static int exhaustive(Side side) {
        return switch (side) {
            case LEFT -> 1;
            case RIGHT -> 2;
        };
    }

    static int text(String text) {
        switch (text) {
            case "Aa":
                return 1;
            case "BB":
            case "c":
                return 2;
            default:
                return 0;
        }
    }

    static int resources(Reader managed, Reader own) throws IOException {
        try (Reader reader = managed) {
            reader.read();
        }
        if (own != null) own.close();
        return 1;
    }

    int cleanUp(int amount, boolean counts) {
        try {
            if (amount == 3) return 0;
            return 10 / amount;
        } catch (IllegalStateException never) {
            return -1;
        } finally {
            if (counts) cleaned++;
        }
    }

    int locked(int amount) {
        synchronized (this) {
            assert amount > 0 && amount < 9 : "out of range";
            return cleaned + amount;
        }
    }

    static int throwsHalfway(int[] values, long wanted) {
        int at = 0;
        if (wanted > 5) {
            at = values[-1];
        }
        return at;
    }

    @Generated
    static int byTool(int amount) {
        return amount > 0 ? 1 : 2;
    }
}
