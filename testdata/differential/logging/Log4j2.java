import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.MarkerManager;
import org.apache.logging.log4j.ThreadContext;
import org.apache.logging.log4j.message.ParameterizedMessage;

public class Log4j2 {
    private static final Logger LOG = LogManager.getLogger();

    public static Object levels() {
        LOG.debug("{}", () -> "lazy");
        return LOG.isDebugEnabled() || LOG.getLevel().isLessSpecificThan(Level.DEBUG);
    }

    public static Object output() {
        ThreadContext.put("user", "a");
        LOG.warn(MarkerManager.getMarker("audit"), "{} of {}", 1, 2);
        LOG.log(Level.INFO, new ParameterizedMessage("{}", 3));
        LOG.atInfo().withThrowable(new Exception()).log("fluent");
        ThreadContext.clearAll();
        return LOG.traceExit("result") + LOG.throwing(Level.TRACE, new Exception("thrown")).getMessage();
    }
}
