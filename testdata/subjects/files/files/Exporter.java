package files;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;

public class Exporter {
    public static void export(Path target, String title) throws IOException {
        if (Files.isRegularFile(target)) {
            Files.move(target, target.resolveSibling("backup"), StandardCopyOption.REPLACE_EXISTING);
        }
        Files.write(target, Arrays.asList("title", title));
    }

    public static void clean(File folder) {
        File[] children = folder.listFiles();
        if (children == null) return;
        for (File child : children) {
            if (child.getName().endsWith(".tmp")) child.delete();
        }
    }
}
