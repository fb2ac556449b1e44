package app;

import java.lang.reflect.Array;
import java.util.Calendar;
import java.util.Date;
import java.util.Objects;

public class Poller {
    /** Its loop waits for another answer to the same question. */
    public static boolean hadToWait(Request request) {
        int tries = 0;
        while (!request.isSecure()) {
            tries++;
        }
        return tries > 0;
    }

    /** The calendar starts at the clock's time, which does not show. */
    public static long toSecond(Date date) {
        Calendar calendar = Calendar.getInstance();
        calendar.setTime(date);
        calendar.set(Calendar.MILLISECOND, 0);
        if (calendar.getTime().before(new Date(0))) {
            throw new IllegalArgumentException("too early");
        }
        return calendar.getTimeInMillis();
    }

    /** The time is unstable, but that there is one is not. */
    public static boolean isDue(Request request) {
        Calendar tomorrow = Calendar.getInstance();
        tomorrow.add(Calendar.DATE, 1);
        tomorrow.set(Calendar.HOUR_OF_DAY, 0);
        Objects.requireNonNull(tomorrow.getTime());
        return request.isSecure();
    }

    public static int daysOfThisMonth() {
        return Calendar.getInstance().getActualMaximum(Calendar.DAY_OF_MONTH);
    }

    public static int sizeOf(Object value) {
        return value.getClass().isArray() ? Array.getLength(value) : 1;
    }
}
