package app;

import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** Converts between epoch milliseconds and text in UTC. */
public final class Timestamps {
    private static final SimpleDateFormat FORMAT =
            new SimpleDateFormat("yyyy-MM-dd HH:mm:ss.SSS", Locale.US);

    static {
        FORMAT.setTimeZone(TimeZone.getTimeZone("UTC"));
    }

    private Timestamps() {}

    public static synchronized String format(long millis) {
        return FORMAT.format(new Date(millis));
    }

    public static synchronized long parse(String text) throws ParseException {
        return FORMAT.parse(text).getTime();
    }
}
