package flaky;

import java.time.Instant;
import java.util.Date;

public class Clock {
    private final long created = System.currentTimeMillis();
    private int ticks;

    public long created() {
        return created;
    }

    public int ticks() {
        return ticks;
    }

    public long tick(boolean fine) {
        ticks++;
        return fine ? System.nanoTime() : new Date().getTime();
    }

    /** The same for years on end, so that no replay can tell. */
    public static long unstableDecade(boolean modern) {
        return (modern ? Instant.now().getEpochSecond() : System.currentTimeMillis() / 1000) / 315_360_000;
    }
}
