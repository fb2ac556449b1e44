package files;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Looks for files of its own choosing in a folder that it gets as a text. */
public class Project {
    public static String kind(String directory) throws IOException {
        if (directory.trim().isEmpty() || !new File(directory).isDirectory()) throw new IllegalArgumentException(directory);
        if (new File(directory + File.separator + "pom.xml").isFile()) return "maven";
        File settings = new File(directory, "conf/build.properties");
        if (!settings.isFile()) return "none";
        Properties properties = new Properties();
        try (InputStream in = new FileInputStream(settings)) {
            properties.load(in);
        }
        return properties.containsKey("tool") ? "custom" : "plain";
    }
}
