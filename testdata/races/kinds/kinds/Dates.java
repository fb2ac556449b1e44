package kinds;

import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.Date;

/** Only a text that is a date gets far enough to race. */
public final class Dates {
    private static final SimpleDateFormat FORMAT = new SimpleDateFormat("yyyy-MM-dd");

    private Dates() {}

    public static Date parse(String text) throws ParseException {
        return FORMAT.parse(text);
    }
}
