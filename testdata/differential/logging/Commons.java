import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

public class Commons {
    private static final Log LOG = LogFactory.getLog(Commons.class);

    public static Object levels() {
        return LOG.isTraceEnabled() ? "on" : "off";
    }

    public static Object output() {
        LOG.debug("failed", new IllegalStateException());
        LogFactory.getFactory().getInstance("other").trace("late");
        return LOG != null;
    }
}
