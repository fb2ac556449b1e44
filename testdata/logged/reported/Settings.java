package reported;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Properties;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;

public class Settings {
    private static final Logger LOG = LogManager.getLogger();
    private static final URL HOME = Settings.class.getProtectionDomain().getCodeSource().getLocation();
    private static final Properties LOCAL = new Properties();

    static {
        File file = new File(System.getProperty("user.home"), ".settings.properties");
        if (file.exists()) {
            try (InputStream in = new FileInputStream(file)) {
                LOCAL.load(in);
            } catch (IOException e) {
                LOG.warn("cannot read {}", file, e);
            }
        }
    }

    public static int twice(int n) {
        if (LOG.isEnabled(Level.DEBUG)) LOG.debug("doubling " + n + " in " + HOME);
        return 2 * n;
    }

    public static String mode() {
        return LOCAL.getProperty("mode", "plain");
    }

    public static String home() {
        return HOME.getPath();
    }

    public static boolean has(String name) {
        return new File(name).exists();
    }

    public static void purge() {
        LOG.debug(() -> new File("absent").delete());
    }

    public static void mute() {
        Object logger = org.apache.logging.log4j.LogManager.getRootLogger();
        if (logger instanceof org.apache.logging.log4j.core.Tunable) {
            ((org.apache.logging.log4j.core.Tunable) logger).mute();
        }
    }
}
