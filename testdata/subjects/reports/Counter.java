package reports;

public class Counter {
    private int count;

    public void add() {
        count++;
    }

    public int level() {
        if (count > 3) {
            return count > 2_000_000_000 ? 2 : 1;
        }
        return 0;
    }
}
