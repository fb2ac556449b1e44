package compiling;

/** A subclass in another package hides these members. */
public abstract class Guarded {
    protected Guarded() {}

    protected int level(boolean high) {
        return high ? 2 : 1;
    }

    int rank(boolean high) {
        return high ? 4 : 3;
    }
}
