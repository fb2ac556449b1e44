package explain;

/** No heap gets a method of this class to return 77, with any subclasses. */
class Linked {
    Linked next;
    int key;

    private boolean isLoop() {
        return next == this;
    }

    int loop() {
        return isLoop() && next.next != this ? 77 : 0;
    }

    static int overwritten(Linked a, Linked b) {
        a.key = 1;
        b.key = 2;
        return a.key == 2 && a != b ? 77 : 0;
    }
}

/** No test gets a method of this class to return 77, but some heap or some subclass does. */
class Tangled {
    static class Knot {
        Knot next;
        int key;

        private Knot() {}

        int weight() {
            return 0;
        }
    }

    static class Loose extends Knot {
        private Loose() {}
    }

    static int aliased(Knot a, Knot b) {
        a.key = 1;
        b.key = 2;
        return a.key == 2 ? 77 : 0;
    }

    static int aliasedAsSubclass(Knot a, Loose b) {
        a.key = 1;
        b.key = 2;
        return a.key == 2 ? 77 : 0;
    }

    static int overridden(Knot a) {
        return a.next.weight() != 0 ? 77 : 0;
    }

    static int subclassed(Knot a) {
        return a.next instanceof Runnable ? 77 : 0;
    }

    static int named(Knot a) {
        return a.getClass() != Knot.class ? 77 : 0;
    }

    static int printed(Knot a) {
        return a != null && String.valueOf(a) == null ? 77 : 0;
    }

    static int deep(Knot a) {
        int length = 0;
        for (Knot at = a; at != null && length < 20; at = at.next) {
            length++;
        }
        return length == 12 ? 77 : 0;
    }
}
