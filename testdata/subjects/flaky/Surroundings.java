package flaky;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

public class Surroundings {
    public static String unstableLocale(int kind) {
        return kind == 0 ? "title".toUpperCase()
                : kind == 1 ? String.format("%,.2f", 1234.5)
                : Locale.getDefault().getLanguage();
    }

    public static int unstableZone(boolean raw) {
        return raw ? TimeZone.getDefault().getRawOffset() : new Date(0).getHours();
    }

    public static int unstableCharset(int kind) {
        return kind == 0 ? "\u00e9".getBytes().length
                : kind == 1 ? new String(new byte[] {-61, -87}).length()
                : Charset.defaultCharset().name().length();
    }

    public static String unstableEnvironment(int kind) {
        return kind == 0 ? System.getenv("NO_SUCH_VARIABLE")
                : kind == 1 ? System.getProperty("java.version")
                : kind == 2 ? System.getProperty("user.dir")
                : Integer.toString(Runtime.getRuntime().availableProcessors());
    }

    public static String fixed(boolean upper) {
        return upper ? "title".toUpperCase(Locale.ROOT) : "" + "\u00e9".getBytes(StandardCharsets.UTF_8).length;
    }
}
