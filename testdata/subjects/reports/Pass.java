package reports;

/** No test can make one. */
public final class Pass {
    private final int level;

    private Pass(int level) {
        this.level = level;
    }

    public int level() {
        return level;
    }
}
