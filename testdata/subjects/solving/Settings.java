package solving;

/** Parses text such as {@code host=example;port=8080;}. */
public final class Settings {
    private String host = "localhost";
    private int port = 8080;

    private Settings() {}

    public static Settings parse(String text) {
        Settings settings = new Settings();
        int start = 0;
        while (start < text.length()) {
            int equals = text.indexOf('=', start);
            int end = text.indexOf(';', start);
            if (equals < 0 || end < equals) {
                throw new IllegalArgumentException("expected key=value;");
            }
            settings.set(text.substring(start, equals), text.substring(equals + 1, end));
            start = end + 1;
        }
        return settings;
    }

    private void set(String key, String value) {
        if (key.equals("host")) {
            if (value.isEmpty()) {
                throw new IllegalArgumentException("the host is empty");
            }
            host = value;
        } else if (key.equals("port")) {
            port = Integer.parseInt(value);
            if (port < 1024 || port > 49151) {
                throw new IllegalArgumentException("not a registered port");
            }
        } else {
            throw new IllegalArgumentException("unknown key: " + key);
        }
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }
}
