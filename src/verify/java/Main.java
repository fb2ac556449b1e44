package suitesmith.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Obeys the commands on stdin until it closes. */
public final class Main {
    private final Path root;
    private final List<Path> classpath;
    private final Properties properties = System.getProperties();
    private final SuiteCompiler compiler;
    private final Hidden hidden;
    private TestCompiler testCompiler;
    /** Stays open. So the JVM reads the index of each jar once, and Mockito's plugins can load classes later. */
    private final Pass project;
    /** Starts Mockito while javac works. */
    private Thread mockito;

    private Main(Path root) throws IOException {
        this.root = root;
        classpath = ClassPath.read(root.resolve("classpath")).paths;
        compiler = new SuiteCompiler(root, ClassPath.read(root.resolve("compile-classpath")));
        hidden = new Hidden(root);
        project = new Pass(classpath, hidden, Map.of());
    }

    /** Loads most of the JDK's classes that checking a suite takes. */
    public static void rehearse(Path root) throws IOException {
        new SuiteCompiler(root, new ClassPath()).warmUp(8);
        Events.done();
    }

    public static void main(String[] args) {
        InputStream stdin = System.in;
        PrintStream stderr = System.err;
        BlockingQueue<String> commands = new LinkedBlockingQueue<>();
        Path root = Path.of(args[0]);
        new Thread(() -> listen(stdin, commands), "commands").start();
        try {
            Main main = new Main(root);
            while (true) {
                main.obey(List.of(commands.take().split("\t")));
            }
        } catch (Throwable problem) {
            problem.printStackTrace(stderr);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Has its own thread, so that the JVM ends with its parent even while a test hangs. */
    private static void listen(InputStream stdin, BlockingQueue<String> commands) {
        try {
            new BufferedReader(new InputStreamReader(stdin, UTF_8)).lines().forEach(commands::add);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void obey(List<String> command) throws IOException, InterruptedException {
        if (command.get(0).equals("mock")) {
            if (mockito == null) {
                enterWorld("en-US", "UTC");
                mockito = new Thread(() -> Mocks.warmUp(project), "mockito");
                mockito.start();
            }
            return;
        }
        if (command.get(0).equals("warm-up")) {
            enterWorld("en-US", "UTC");
            compiler.warmUp(Integer.parseInt(command.get(1)));
            project.findResource("in no jar, so that each is opened");
            return;
        }
        if (command.get(0).equals("compile-tests")) {
            enterWorld("en-US", "UTC");
            testCompiler = testCompiler == null ? new TestCompiler(root) : testCompiler;
            testCompiler.compile();
            Events.done();
            return;
        }
        String className = command.get(1);
        if (command.get(0).equals("compile")) {
            enterWorld("en-US", "UTC");
            compiler.compile(className, Integer.parseInt(command.get(2)));
            Events.done();
            return;
        }
        if (mockito != null) {
            mockito.join();
        }
        enterWorld(command.get(3), command.get(4));
        try (Pass pass = new Pass(classpath, hidden, SuiteCompiler.lastClasses(root))) {
            pass.setDefaultAssertionStatus(Boolean.parseBoolean(command.get(2)));
            Events.done();
            for (String test : command.subList(5, command.size())) {
                pass.run(className, test);
                Events.done();
            }
        }
    }

    /** Also undoes what earlier tests did to the JVM's settings. */
    private void enterWorld(String locale, String timeZone) {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        System.setProperties((Properties) properties.clone());
        System.setProperty("user.timezone", timeZone);
        Locale.setDefault(Locale.forLanguageTag(locale));
        TimeZone.setDefault(TimeZone.getTimeZone(timeZone));
    }
}
