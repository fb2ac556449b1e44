package conf;

import java.io.IOException;

public class Files {
    public static String text(String name) throws IOException {
        return new String(Files.class.getResourceAsStream(name).readAllBytes(), "UTF-8").trim();
    }
}
