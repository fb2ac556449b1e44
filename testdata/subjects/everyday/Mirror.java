package everyday;

import java.net.MalformedURLException;
import java.net.URL;

/** The first URL of a protocol fills a cache of the JDK. Nothing is looked up or opened. */
public class Mirror {
    public static int port(boolean isSecure) throws MalformedURLException {
        return new URL(isSecure ? "https://example.com" : "http://example.com").getDefaultPort();
    }
}
