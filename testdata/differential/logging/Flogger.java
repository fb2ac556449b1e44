import com.google.common.flogger.FluentLogger;
import java.util.concurrent.TimeUnit;

public class Flogger {
    private static final FluentLogger LOG = FluentLogger.forEnclosingClass();

    public static Object levels() {
        return LOG.atFine().isEnabled() ? "on" : "off";
    }

    public static Object output() {
        LOG.atFine().withCause(new Exception()).atMostEvery(1, TimeUnit.SECONDS).log("%d of %d", 1, 2);
        return LOG != null;
    }
}
