import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.experimental.ParallelComputer;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.runner.JUnitCore;
import org.junit.runner.Result;

/**
 * Runs compiled test classes as a build does: in one JVM and one class loader.
 * Arguments: the file for the results, then the classes in their order.
 */
final class Together {
    private static final long LIMIT_MILLIS = 900_000;
    private static final long SEED = Long.getLong("judge.seed", 0);

    private static PrintStream results;

    private Together() {}

    public static void main(String[] args) throws Exception {
        results = new PrintStream(args[0], StandardCharsets.UTF_8);
        Thread watchdog = new Thread(Together::giveUpLater);
        watchdog.setDaemon(true);
        watchdog.start();
        List<Class<?>> classes = new ArrayList<>();
        for (int i = 1; i < args.length; i++) {
            classes.add(Class.forName(args[i], false, Together.class.getClassLoader()));
        }
        if (Boolean.getBoolean("judge.concurrent")) {
            runConcurrently(classes);
        } else {
            classes.forEach(Together::runShuffled);
        }
        emit("end");
        Runtime.getRuntime().halt(0);
    }

    private static void runShuffled(Class<?> tests) {
        if (Shuffled.isJUnit4(tests)) {
            report(Shuffled.runJUnit4(tests, SEED));
        } else {
            launch(List.of(tests), Shuffled.jupiterOrder(SEED));
        }
    }

    private static void runConcurrently(List<Class<?>> classes) {
        if (classes.stream().allMatch(Shuffled::isJUnit4)) {
            report(new JUnitCore().run(new ParallelComputer(true, true), classes.toArray(new Class<?>[0])));
        } else {
            launch(classes, Map.of(
                    "junit.jupiter.execution.parallel.enabled", "true",
                    "junit.jupiter.execution.parallel.mode.default", "concurrent",
                    "junit.jupiter.execution.parallel.config.strategy", "fixed",
                    "junit.jupiter.execution.parallel.config.fixed.parallelism", "8"));
        }
    }

    private static void launch(List<Class<?>> classes, Map<String, String> configuration) {
        TestExecutionListener listener = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                    fail(test.getUniqueId() + ": " + result.getThrowable().orElse(null));
                } else if (test.isTest()) {
                    emit("passed");
                }
            }
        };
        LauncherFactory.create().execute(
                LauncherDiscoveryRequestBuilder.request()
                        .selectors(classes.stream().map(DiscoverySelectors::selectClass).collect(Collectors.toList()))
                        .configurationParameters(configuration)
                        .build(),
                listener);
    }

    private static void report(Result result) {
        result.getFailures().forEach(failure -> fail(failure.getTestHeader() + ": " + failure.getException()));
        for (int i = result.getFailureCount(); i < result.getRunCount(); i++) {
            emit("passed");
        }
    }

    private static void giveUpLater() {
        try {
            Thread.sleep(LIMIT_MILLIS);
        } catch (InterruptedException e) {
            return;
        }
        emit("error\tthe tests did not end");
        Runtime.getRuntime().halt(1);
    }

    private static void fail(String message) {
        emit("failed\t" + message.replaceAll("\\s+", " "));
    }

    private static synchronized void emit(String line) {
        results.println(line);
        results.flush();
    }
}
