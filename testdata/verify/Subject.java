package verify;

/** Misbehaves in the ways that the verifier must notice. Nothing here is public. */
class Subject {
    static int counter;

    static void requirePositive(int value) {
        assert value > 0;
    }

    static void recurse() {
        recurse();
    }

    static void hang() {
        while (true) {
            java.util.concurrent.locks.LockSupport.park();
        }
    }

    @Override
    public boolean equals(Object other) {
        return false;
    }
}
