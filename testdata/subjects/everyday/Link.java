package everyday;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.UUID;

/** Only text: nothing is looked up or opened. */
public class Link {
    public static String query(String term) {
        String encoded = URLEncoder.encode(term, StandardCharsets.UTF_8);
        return encoded.contains("%") ? "?enc=1&q=" + encoded : "?q=" + encoded;
    }

    public static String risk(URI uri) {
        if (!uri.isAbsolute()) return "relative";
        if (!"https".equals(uri.getScheme())) return "plain";
        if (uri.getUserInfo() != null) return "user";
        return uri.getPort() > 0 ? "port" : "fine";
    }

    public static boolean random(UUID id) { return id.version() == 4; }
}
