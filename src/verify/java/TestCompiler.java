package suitesmith.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles existing tests for the SJVM, against the project's own JUnit if it has one. */
final class TestCompiler {
    private final Path folder;
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    /** A byte that is not UTF-8 is no reason to give a file up. */
    private final StandardJavaFileManager files = javac.getStandardFileManager(unmappable -> {}, Locale.ROOT, UTF_8);
    private final JavaFileManager withClassPath;

    TestCompiler(Path root) throws IOException {
        folder = root.resolve("tests");
        ClassPath classpath = ClassPath.read(root.resolve("classpath"));
        classpath.insert(classpath.paths.size(), root.resolve("classes"));
        withClassPath = classpath.over(files, root.resolve("classes"));
    }

    /** Each error's message starts with the position of its file in the list, or with -1. */
    void compile() throws IOException {
        List<Path> sources = listed("files");
        if (sources.isEmpty()) {
            return;
        }
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, listed("roots"));
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(folder.resolve("classes")));
        List<JavaFileObject> units = new ArrayList<>();
        files.getJavaFileObjects(sources.toArray(new Path[0])).forEach(units::add);
        List<String> options = List.of(
                "-proc:none", "-nowarn", "-Xprefer:source", "-Xmaxerrs", "10000", "-XDshould-stop.ifError=FLOW");
        javac.getTask(Writer.nullWriter(), withClassPath, diagnostic -> {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                String message = units.indexOf(diagnostic.getSource()) + " " + diagnostic.getMessage(Locale.ROOT);
                Events.problem("error", diagnostic.getLineNumber(), message);
            }
        }, options, null, units).call();
    }

    private List<Path> listed(String name) throws IOException {
        List<Path> paths = new ArrayList<>();
        for (String path : Files.readString(folder.resolve(name)).split("\0")) {
            if (!path.isEmpty()) {
                paths.add(Path.of(path));
            }
        }
        return paths;
    }
}
