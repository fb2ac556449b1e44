package suitesmith.verify;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.rules.TemporaryFolder;

/** Gives one test the temporary folder that its suite asks for, as JUnit does. */
final class Folder implements AutoCloseable {
    private Path root;

    Folder(Object suite) throws IOException, IllegalAccessException {
        for (Field field : suite.getClass().getDeclaredFields()) {
            field.setAccessible(true);
            if (field.isAnnotationPresent(TempDir.class)) {
                root = Files.createTempDirectory("junit");
                field.set(suite, root);
            } else if (field.getType() == TemporaryFolder.class) {
                TemporaryFolder rule = (TemporaryFolder) field.get(suite);
                rule.create();
                root = rule.getRoot().toPath();
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (root != null) {
            try (Stream<Path> paths = Files.walk(root)) {
                paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }
}
