package suitesmith.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The resources that tests do not find: the private ones, and those that set logging up for production. */
final class Hidden {
    /** Without these, each library logs to the console, which goes nowhere. */
    private static final Pattern LOGGING = Pattern.compile(
            "(logback|log4j|tinylog|simplelogger|commons-logging)[^/]*\\.(xml|properties|groovy|jso?n|ya?ml|scmo)"
                    + "|meta-inf/services/ch\\.qos\\.logback\\.classic\\.spi\\.configurator");

    private final Set<String> withheld;

    Hidden(Path root) throws IOException {
        withheld = new HashSet<>(List.of(Files.readString(root.resolve("withheld")).split("\0")));
    }

    /** Reads a name as {@code withheld.rs} does. */
    boolean contains(String name) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : name.toLowerCase(Locale.ROOT).split("/")) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
                if (withheld.contains(String.join("/", parts))) {
                    return true;
                }
            }
        }
        return LOGGING.matcher(String.join("/", parts)).matches();
    }
}
