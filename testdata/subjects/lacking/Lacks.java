package lacking;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.OptionalInt;

/** No amount of time covers these. */
public class Lacks {
    @interface Inject {}

    public interface Members {
        OptionalInt points();
    }

    @Inject private Members members;
    @Inject private int cap;
    private final Timestamp start;

    public Lacks(Timestamp start) {
        this.start = start;
    }

    public boolean injected() {
        return members.points() == null;
    }

    public boolean configured() {
        return cap > 5;
    }

    public static boolean answer(Members members) {
        return members.points().getAsInt() > 3;
    }

    public boolean stored(Calendar calendar) {
        calendar.setTime(start);
        return calendar.isLenient() ? true : false;
    }

    public static boolean literal(Class<?> type) {
        return type == BigDecimal.class;
    }
}
