import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * Run as a source file, this compiles the rest of the verifier onto the class path and starts it.
 * That also warms javac up. A later JVM in the same folder starts from the compiled classes.
 */
final class Launcher {
    private Launcher() {}

    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]);
        List<String> arguments = new ArrayList<>(List.of(
                "-proc:none", "-XDstringConcat=inline", "-d", root.resolve("classes").toString()));
        try (Stream<Path> files = Files.walk(root.resolve("sources"))) {
            files.filter(Files::isRegularFile).forEach(file -> arguments.add(file.toString()));
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) {
            System.exit(1);
        }
        Files.createFile(root.resolve("installed"));
        ClassLoader.getSystemClassLoader()
                .loadClass("suitesmith.verify.Main")
                .getMethod("main", String[].class)
                .invoke(null, (Object) args);
    }
}
