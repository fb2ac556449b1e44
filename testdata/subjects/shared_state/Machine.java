package shared;

import java.util.Locale;
import java.util.SimpleTimeZone;
import java.util.TimeZone;

/** Changes the JVM and the thread. */
public class Machine {
    public static int speak(boolean french) {
        Locale.setDefault(french ? Locale.FRANCE : Locale.GERMANY);
        return 1;
    }

    public static int travel(boolean east) {
        TimeZone.setDefault(new SimpleTimeZone(east ? 3_600_000 : -3_600_000, "Away"));
        return 2;
    }

    public static boolean cancel(boolean now) {
        if (now) {
            Thread.currentThread().interrupt();
        }
        return Thread.currentThread().isInterrupted();
    }

    public static void forbiddenRename() {
        Thread.currentThread().setName("renamed");
    }
}
