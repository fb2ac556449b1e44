package reports;

/** Only some runs bring the clock into the condition, and it is not what keeps that false. */
public class Stamp {
    private long time;

    public void touch() {
        time = System.nanoTime();
    }

    public boolean isOdd() {
        return (time & 1) == 2;
    }
}
