import io.netty.util.internal.logging.InternalLogger;
import io.netty.util.internal.logging.InternalLoggerFactory;

public class Netty {
    private static final InternalLogger LOG = InternalLoggerFactory.getInstance(Netty.class);

    public static Object levels() {
        LOG.debug("{} of {}", 1, 2);
        return LOG.isTraceEnabled() ? "on" : "off";
    }
}
