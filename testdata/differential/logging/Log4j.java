import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.Logger;
import org.apache.log4j.MDC;
import org.apache.log4j.NDC;

public class Log4j {
    private static final Logger LOG = Logger.getLogger(Log4j.class);

    static {
        LOG.setLevel(Level.WARN);
    }

    public static Object levels() {
        return LOG.isDebugEnabled() || LOG.getEffectiveLevel().toInt() < Level.WARN_INT;
    }

    public static Object output() {
        MDC.put("user", "a");
        NDC.push("request");
        LOG.log(Level.ERROR, "failed", new IllegalStateException());
        LogManager.getRootLogger().trace("late");
        NDC.pop();
        return Level.toLevel("info");
    }
}
