package flaky;

import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

public class Dice {
    /** Nearly always false, so that no replay can tell. */
    public static boolean unstableJackpot(int source) {
        int roll = source == 0 ? new Random().nextInt(1_000_000)
                : source == 1 ? (int) (Math.random() * 1_000_000)
                : ThreadLocalRandom.current().nextInt(1_000_000);
        return Integer.valueOf(roll).equals(7);
    }

    public static String unstableId(boolean wanted) {
        return wanted ? UUID.randomUUID().toString() : Long.toString(new Random().nextLong());
    }

    public static int seeded(boolean wide) {
        return new Random(42).nextInt(wide ? 1000 : 10);
    }
}
