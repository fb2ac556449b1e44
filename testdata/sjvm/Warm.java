import java.text.*;
import java.time.*;
import java.util.*;

/** Calls whose first run fills caches of the JDK. */
public class Warm {
    public static Object integer() { return String.format("%d", 1); }
    public static Object real() { return String.format(Locale.GERMANY, "%,.2f", 1.5); }
    public static Object decimal() { return new DecimalFormat("0.0").format(1.5); }
    public static Object date() { return new SimpleDateFormat("d MMM yyyy z").format(new Date(0)); }
    public static Object time() { return java.time.format.DateTimeFormatter.ofPattern("MMMM").format(LocalDate.EPOCH); }
    public static Object zone() { return Instant.EPOCH.atZone(ZoneId.of("Europe/Berlin")); }
}
