import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.slf4j.Marker;
import org.slf4j.MarkerFactory;

public class Slf4j {
    private static final Logger LOG = LoggerFactory.getLogger(Slf4j.class);

    public static Object levels() {
        LOG.debug("{} of {}", 1, 2);
        LOG.error("failed", new IllegalStateException());
        LoggerFactory.getILoggerFactory().getLogger("other").warn("late");
        return LOG.isDebugEnabled();
    }

    public static Object markers() {
        Marker audit = MarkerFactory.getMarker("audit");
        LOG.info(audit, "seen");
        return audit.getName() + (audit == MarkerFactory.getMarker("audit"));
    }

    public static Object context() {
        MDC.put("user", "a");
        try (MDC.MDCCloseable request = MDC.putCloseable("request", "1")) {
            LOG.info("within");
        }
        MDC.clear();
        return MDC.get("user");
    }
}
