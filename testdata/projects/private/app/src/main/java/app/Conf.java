package app;

import conf.Files;
import java.io.IOException;
import java.util.ResourceBundle;

public class Conf {
    public static String token() throws IOException {
        return Files.text("/./app.properties");
    }

    public static String bundledToken() {
        return ResourceBundle.getBundle("app").getString("token");
    }

    public static String unfilled() throws IOException {
        return Files.text("/unfilled.properties");
    }

    public static String password() throws IOException {
        return Files.text("/local.txt");
    }

    public static String greeting() throws IOException {
        return Files.text("/greeting.txt");
    }

    public static String mode() {
        return System.getProperty("app.mode", "unset mode");
    }

    public static int check(int fallback) {
        String url = System.getenv("DEMO_DB");
        if (url != null && !url.startsWith("jdbc:")) {
            throw new IllegalStateException("bad URL " + url);
        }
        return fallback;
    }
}
