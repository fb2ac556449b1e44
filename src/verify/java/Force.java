package suitesmith.verify;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import suitesmith.gate.Gate;

/** Runs one scenario in each sequential order, and then in one schedule. It tells if no order explains that. */
public final class Force {
    private Force() {}

    /** Takes the root folder, that of the schedule, the class and method of the scenario, and whether it has static state. */
    public static void main(String[] args) {
        new Thread(Force::endWithParent).start();
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        try {
            force(Path.of(args[0]), Path.of(args[1]), args[2], args[3], Boolean.parseBoolean(args[4]));
            Events.done();
        } catch (AssertionError difference) {
            Events.problem("assertion", 0, difference.getMessage());
        } catch (Throwable problem) {
            Events.problem("threw", 0, Checks.describe(problem));
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static void endWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // That is the end of the input too.
        }
        Runtime.getRuntime().halt(0);
    }

    private static void force(Path root, Path folder, String test, String method, boolean isAfresh) throws Throwable {
        List<Path> classpath = ClassPath.read(root.resolve("classpath")).paths;
        Map<String, byte[]> classes = classesIn(folder.resolve("classes"));
        Hidden hidden = new Hidden(root);
        Pass first = new Pass(classpath, hidden, classes);
        RaceCheck.Scenario scenario = race -> {
            // A new class has another hash code, which hides any result that rests on it.
            Pass loader = isAfresh ? new Pass(classpath, hidden, classes) : first;
            loader.setDefaultAssertionStatus(true);
            Thread.currentThread().setContextClassLoader(loader);
            try {
                RaceCheck.setUp(loader.loadClass(test), method, race);
            } catch (AssertionError failure) {
                throw new IllegalStateException(failure);
            }
        };
        Set<List<String>> expected = RaceCheck.sequentialOutcomes(scenario);
        if (expected.isEmpty()) {
            throw new IllegalStateException("a call waits in every sequential order");
        }
        Turns turns = new Turns(Files.readAllLines(folder.resolve("turns")), test);
        RaceCheck race = RaceCheck.of(scenario);
        Gate.keeper = turns;
        AtomicBoolean isWatched = new AtomicBoolean();
        race.check(expected, (thread, call) -> {
            if (!isWatched.getAndSet(true)) {
                new Thread(turns::watch).start();
            }
            turns.pace(thread, call);
        });
    }

    private static Map<String, byte[]> classesIn(Path folder) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : (Iterable<Path>) files::iterator) {
                classes.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        return classes;
    }
}
