package files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public class WordCount {
    public int lines(Path file, int limit) throws IOException {
        if (limit <= 0) throw new IllegalArgumentException("limit");
        if (!file.toString().endsWith(".txt")) return -1;
        return Math.min(limit, Files.readAllLines(file).size());
    }
}
