package criteria;

public class Meter {
    private int level;

    public Meter() {
        level = 1;
    }

    public void restart(int start) {
        level = start;
        level = level * 2;
    }

    public void clear() {
        level = 0;
    }

    public int read() {
        return level;
    }
}
