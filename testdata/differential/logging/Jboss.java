import org.jboss.logging.Logger;
import org.jboss.logging.MDC;

public class Jboss {
    private static final Logger LOG = Logger.getLogger(Jboss.class);

    public interface Messages {
        String greeting();
    }

    /** Named as the library's annotation processor would. */
    public static class Messages_$logger implements Messages {
        private final Logger log;

        public Messages_$logger(Logger log) {
            this.log = log;
        }

        public String greeting() {
            log.trace("greeted");
            return "hello";
        }
    }

    public static Object levels() {
        return LOG.isEnabled(Logger.Level.TRACE) ? "on" : "off";
    }

    public static Object output() {
        MDC.put("user", "a");
        LOG.debugf("%d of %d", 1, 2);
        return Logger.getMessageLogger(Messages.class, "messages").greeting();
    }
}
