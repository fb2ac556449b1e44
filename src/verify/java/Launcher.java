import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Run as a source file, this compiles the rest of the verifier and has it rehearse. The JDK's classes
 * that this takes are those worth archiving. It sees nothing of the user's.
 */
final class Launcher {
    private Launcher() {}

    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]);
        Path classes = root.resolve("classes");
        List<String> arguments = new ArrayList<>(List.of(
                "-proc:none", "-XDstringConcat=inline", "-d", classes.toString()));
        try (Stream<Path> files = Files.walk(root.resolve("sources"))) {
            files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) {
            System.exit(1);
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            loader.loadClass("suitesmith.verify.Main").getMethod("rehearse", Path.class).invoke(null, root);
        }
    }
}
