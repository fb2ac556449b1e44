package shared;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

/** A user's test that needs everything to be as it was when the test first ran. */
class Witness {
    private static String first;

    @Test
    void findsNothingChanged() {
        String now = Arrays.asList(
                        Registry.count, Defaults.getWidth(), Defaults.getEncoding(), Hidden.level(), Hidden.names(),
                        Hidden.slot(), Hidden.getHalf(), Hidden.getTitle(), Context.getUser(),
                        Config.getInstance().getRetries(), Plugins.PORTS, Plugins.CALLS, Locale.getDefault(),
                        Locale.getDefault(Locale.Category.FORMAT), TimeZone.getDefault().getID(),
                        Cell.ORIGIN.offsets[0], Meter.hits(), Meter.seen(), new Wrapped().getUser(),
                        Thread.currentThread().isInterrupted(),
                        Thread.currentThread().getName())
                .toString();
        if (first == null) {
            first = now;
        }
        assertEquals(first, now);
    }
}
