package suitesmith.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** The entries of a class path, each with its packages, so that javac need not open every jar. */
final class ClassPath {
    private static final String ANY_PACKAGE = "*";

    final List<Path> paths = new ArrayList<>();
    /** For each entry, its packages between spaces. */
    private final List<String> packages = new ArrayList<>();

    /** Reads what {@code jvm.rs} has stored. */
    static ClassPath read(Path file) throws IOException {
        ClassPath classpath = new ClassPath();
        String[] fields = Files.readString(file).split("\0");
        for (int at = 0; at + 1 < fields.length; at += 2) {
            classpath.paths.add(Path.of(fields[at]));
            classpath.packages.add(fields[at + 1]);
        }
        return classpath;
    }

    void insert(int at, Path path) {
        paths.add(at, path);
        packages.add(at, ANY_PACKAGE);
    }

    void move(int from, int to) {
        paths.add(to, paths.remove(from));
        packages.add(to, packages.remove(from));
    }

    /** Serves this class path, and leaves all else to {@code standard}. */
    JavaFileManager over(StandardJavaFileManager standard, Path runner) throws IOException {
        // Only on a class path that has an entry does javac name the files that it has listed.
        standard.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of(runner));
        return new ForwardingJavaFileManager<StandardJavaFileManager>(standard) {
            @Override
            public Iterable<JavaFileObject> list(
                    Location location, String name, Set<JavaFileObject.Kind> kinds, boolean recurse)
                    throws IOException {
                if (location != StandardLocation.CLASS_PATH) {
                    return super.list(location, name, kinds, recurse);
                }
                List<JavaFileObject> found = new ArrayList<>();
                String wanted = " " + name + " ";
                for (int at = 0; at < paths.size(); at++) {
                    if (recurse || packages.get(at).equals(ANY_PACKAGE) || packages.get(at).contains(wanted)) {
                        Location entry = StandardLocation.locationFor("ENTRY_" + at);
                        if (!standard.hasLocation(entry)) {
                            standard.setLocationFromPaths(entry, List.of(paths.get(at)));
                        }
                        standard.list(entry, name, kinds, recurse).forEach(found::add);
                    }
                }
                return found;
            }
        };
    }
}
