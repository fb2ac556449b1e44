import app.Timestamps;
import java.text.ParseException;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "index", gen = IntGen.class, conf = "0:1")
public class TimestampsOperations {
    static {
        // Without this Lincheck misses races inside the static SimpleDateFormat.
        System.setProperty("lincheck.instrumentAllClasses", "true");
    }

    private static final long[] MILLIS = {0L, 1_000_000_000_123L};
    private static final String[] TEXTS = {"1999-12-31 23:59:58.765", "2020-02-03 04:05:06.007"};

    @Operation
    public String format(@Param(name = "index") int index) {
        return Timestamps.format(MILLIS[index]);
    }

    @Operation
    public long parse(@Param(name = "index") int index) throws ParseException {
        return Timestamps.parse(TEXTS[index]);
    }
}
