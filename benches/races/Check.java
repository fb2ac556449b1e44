import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.CTestStructure;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.execution.RandomExecutionGenerator;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jetbrains.lincheck.datastructures.CTestConfiguration;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.RandomProvider;

/**
 * Runs Lincheck's model checker on the named operations class. The last line is
 * "found", "clean" or "error" and a cause.
 *
 * <p>The class may declare THREADS, SET_UP (the number of calls before the threads start), UNFIT
 * (a reason not to run) and, if its subject blocks, a nested Model whose methods throw
 * UnsupportedOperationException where the subject's would wait.
 */
public final class Check {
    // Lincheck classes a deadlock of parked threads as a livelock.
    private static final List<String> REPORTS =
            List.of("IncorrectResultsFailure", "ManagedDeadlockFailure", "ManagedLivelockFailure");

    private Check() {}

    public static void main(String[] args) {
        String verdict;
        try {
            verdict = check(Class.forName(args[0]));
        } catch (LincheckAssertionError report) {
            System.out.println(report.getMessage());
            String kind = report.getFailure$lincheck().getClass().getSimpleName();
            verdict = REPORTS.contains(kind) ? "found" : "error " + firstLine(report.getMessage());
        } catch (Throwable failure) {
            failure.printStackTrace(System.out);
            Throwable cause = failure;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            verdict = "error " + firstLine(cause.toString());
        }
        System.out.println(verdict);
        System.exit(0);
    }

    private static String check(Class<?> operations) throws IllegalAccessException {
        Object unfit = constant(operations, "UNFIT", null);
        if (unfit != null) {
            return "error " + unfit;
        }
        ModelCheckingOptions options = new ModelCheckingOptions()
                .iterations(100)
                .invocationsPerIteration(200)
                .threads((Integer) constant(operations, "THREADS", 2))
                .actorsBefore((Integer) constant(operations, "SET_UP", 5))
                .minimizeFailedScenario(false);
        for (Class<?> nested : operations.getClasses()) {
            if (nested.getSimpleName().equals("Model")) {
                // No set-up, so that calls do wait; short threads, so that all orders can be tried.
                options.sequentialSpecification(nested)
                        .executionGenerator(Completing.class)
                        .actorsBefore(0)
                        .actorsPerThread(2)
                        .actorsAfter(1);
            }
        }
        options.check(operations);
        return "clean";
    }

    private static Object constant(Class<?> type, String name, Object absent)
            throws IllegalAccessException {
        try {
            return type.getField(name).get(null);
        } catch (NoSuchFieldException e) {
            return absent;
        }
    }

    private static String firstLine(String text) {
        return text.strip().lines().findFirst().orElse("");
    }

    /** Lincheck reports any wait without end, so this draws only scenarios that always finish. */
    public static final class Completing extends RandomExecutionGenerator {
        public Completing(CTestConfiguration config, CTestStructure structure, RandomProvider random) {
            super(config, structure, random);
        }

        @Override
        public ExecutionScenario nextExecution() {
            while (true) {
                ExecutionScenario scenario = super.nextExecution();
                if (finishes(scenario, List.of(), new int[scenario.getParallelExecution().size()])) {
                    return scenario;
                }
            }
        }

        /** Whether every order of the calls that remain after {@code done} runs to the end. */
        private boolean finishes(ExecutionScenario scenario, List<Actor> done, int[] next) {
            boolean waiting = false;
            boolean moved = false;
            for (int thread = 0; thread < next.length; thread++) {
                List<Actor> calls = scenario.getParallelExecution().get(thread);
                if (next[thread] == calls.size()) {
                    continue;
                }
                List<Actor> longer = new ArrayList<>(done);
                longer.add(calls.get(next[thread]));
                if (blocks(longer)) {
                    waiting = true;
                    continue;
                }
                moved = true;
                int[] after = next.clone();
                after[thread]++;
                if (!finishes(scenario, longer, after)) {
                    return false;
                }
            }
            if (moved || waiting) {
                return moved;
            }
            List<Actor> all = new ArrayList<>(done);
            all.addAll(scenario.getPostExecution());
            return !blocks(all);
        }

        private boolean blocks(List<Actor> calls) {
            Class<?> type = testConfiguration.getSequentialSpecification();
            try {
                Object model = type.getConstructor().newInstance();
                for (Actor call : calls) {
                    Method method = call.getMethod();
                    type.getMethod(method.getName(), method.getParameterTypes())
                            .invoke(model, call.getArguments().toArray());
                }
                return false;
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof UnsupportedOperationException) {
                    return true;
                }
                throw new IllegalStateException(e);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
