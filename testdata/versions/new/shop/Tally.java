package shop;

/** Only its private representation and its unstable values change. */
public class Tally {
    private int marks;

    public void mark() {
        marks++;
    }

    public int count() {
        return marks;
    }

    public long stamp() {
        return System.nanoTime() + 1;
    }
}
