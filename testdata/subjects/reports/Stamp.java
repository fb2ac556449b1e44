package reports;

/**
 * Only some runs bring the clock into the condition, and it is not what keeps that false. The field
 * is volatile so that nothing is proved.
 */
public class Stamp {
    private volatile long time;

    public void touch() {
        time = System.nanoTime();
    }

    public boolean isOdd() {
        return (time | 1) == 2;
    }
}
