package basics;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

public final class Lines {
    private Lines() {}

    public static String firstOr(BufferedReader source, String fallback) throws IOException {
        try (Reader closed = source) {
            String line = source.readLine();
            return line == null ? fallback : line;
        }
    }
}
