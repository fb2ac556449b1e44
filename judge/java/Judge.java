import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.Timer;
import java.util.TimerTask;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jacoco.agent.rt.RT;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Compiles, runs and measures suites one after another, each in a class loader of its own.
 * Arguments: a folder with the file {@code jobs}, and JUnit's jar. It writes {@code results} there.
 */
final class Judge {
    private static final long SUITE_LIMIT_MILLIS = 300_000;
    private static final int SHUFFLED_RUNS = Integer.getInteger("judge.shuffled", 0);
    private static final String RECORDED = System.getProperty("judge.recorded");

    private static PrintStream results;

    private Judge() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        results = new PrintStream(folder.resolve("results").toFile(), StandardCharsets.UTF_8);
        Timer watchdog = new Timer(true);
        for (String job : Files.readAllLines(folder.resolve("jobs"))) {
            TimerTask giveUp = new TimerTask() {
                @Override
                public void run() {
                    emit("error", "the suite did not end");
                    Runtime.getRuntime().halt(1);
                }
            };
            watchdog.schedule(giveUp, SUITE_LIMIT_MILLIS);
            judge(job.split("\t", -1), args[1], Files.createTempDirectory(folder, "classes"));
            giveUp.cancel();
        }
        Runtime.getRuntime().halt(0);
    }

    static void emit(Object... fields) {
        StringJoiner line = new StringJoiner("\t");
        for (Object field : fields) {
            line.add(String.valueOf(field).replaceAll("\\s+", " "));
        }
        results.println(line);
        results.flush();
    }

    private static void judge(String[] job, String junit, Path classes) throws Exception {
        Path source = Path.of(job[0]);
        String classpath = job[2];
        List<Path> entries = new ArrayList<>();
        for (String entry : classpath.split(File.pathSeparator)) {
            entries.add(Path.of(entry));
        }
        emit("begin");
        RT.getAgent().reset();
        if (compile(source, job[1], junit + File.pathSeparator + classpath, classes)) {
            run(suiteName(source, classes), classes, entries);
        }
        byte[] data = RECORDED == null ? RT.getAgent().getExecutionData(true) : Files.readAllBytes(Path.of(RECORDED));
        Branches branches = new Branches(data, entries);
        for (int i = 3; i < job.length; i++) {
            branches.report(job[i]);
        }
        emit("end");
    }

    private static boolean compile(Path source, String release, String classpath, Path classes) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> options = List.of(
                "--release", release, "-Xlint:all", "-Xmaxwarns", "100000", "-proc:none", "-implicit:none",
                "-cp", classpath, "-d", classes.toString());
        // Suites must be pure ASCII, and under this encoding anything else is an error.
        try (StandardJavaFileManager files =
                javac.getStandardFileManager(Judge::report, Locale.ROOT, StandardCharsets.US_ASCII)) {
            return javac.getTask(null, files, Judge::report, options, null, files.getJavaFileObjects(source))
                    .call();
        }
    }

    private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        String message = "line " + diagnostic.getLineNumber() + ": " + diagnostic.getMessage(Locale.ROOT);
        boolean inSuite = diagnostic.getLineNumber() != Diagnostic.NOPOS;
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            emit("error", message);
        } else if (inSuite && diagnostic.getKind() != Diagnostic.Kind.NOTE) {
            emit(diagnostic.getCode().contains("deprecated") ? "deprecation" : "warning", message);
        }
    }

    private static String suiteName(Path source, Path classes) throws IOException {
        String file = source.getFileName().toString().replaceFirst("\\.java$", ".class");
        try (Stream<Path> paths = Files.walk(classes)) {
            Path found = paths.filter(path -> path.endsWith(file)).findFirst().orElseThrow();
            return classes.relativize(found).toString().replaceFirst("\\.class$", "").replace(File.separatorChar, '.');
        }
    }

    private static void run(String suite, Path classes, List<Path> classpath) throws Exception {
        List<URL> urls = new ArrayList<>(List.of(classes.toUri().toURL()));
        for (Path entry : classpath) {
            urls.add(entry.toUri().toURL());
        }
        for (int number = 0; number < Math.max(SHUFFLED_RUNS, 1); number++) {
            try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]))) {
                Thread.currentThread().setContextClassLoader(loader);
                if (SHUFFLED_RUNS > 0) {
                    Shuffled.run(number, suite, loader);
                } else {
                    launch(loader.loadClass(suite), "", Map.of());
                }
            } finally {
                Thread.currentThread().setContextClassLoader(Judge.class.getClassLoader());
            }
        }
    }

    static void launch(Class<?> suite, String label, Map<String, String> configuration) {
        TestExecutionListener listener = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                    emit("failed", label + test.getDisplayName() + ": " + result.getThrowable().orElse(null));
                } else if (test.isTest()) {
                    emit("passed");
                }
            }
        };
        LauncherFactory.create().execute(
                LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClass(suite))
                        .configurationParameters(configuration)
                        .build(),
                listener);
    }
}
