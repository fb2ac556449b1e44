package suitesmith.verify;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** Makes calls on several threads again and again, and fails if they do what no sequential order does. */
public final class RaceCheck {
    private static final long REPEAT_MILLIS = 3000;
    /** A call counts as stuck once its thread has been blocked, has waited with a time-out, or has run for so long. */
    private static final long BLOCKED_MILLIS = 100;
    private static final long WAITING_MILLIS = 1200;
    private static final long RUNNING_MILLIS = 4000;
    private static final String STUCK = "never returns";

    /** Which sequential orders count, if a call has to wait in them. */
    public enum Waits { NEVER, LAST, ANYWHERE }

    public interface Scenario {
        void setUp(RaceCheck race) throws Throwable;
    }

    public interface Call {
        Object call() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    /** The calls of one thread. */
    public static final class Calls {
        private final List<Call> all = new ArrayList<>();
        private final List<Object> results = new CopyOnWriteArrayList<>();
        private Thread thread;

        public Calls call(Call call) {
            all.add(call);
            return this;
        }

        /** Adds a call whose result does not count. */
        public Calls run(Action action) {
            return call(() -> {
                action.run();
                return "returns";
            });
        }
    }

    private static final class Thrown {
        private final Throwable exception;

        Thrown(Throwable exception) {
            this.exception = exception;
        }
    }

    private final List<Calls> threads = new ArrayList<>();
    private final Calls after = new Calls();
    private final List<Object> objects = new ArrayList<>();
    private int named;
    private Waits waits = Waits.NEVER;
    private boolean hasOverlap;
    private Throwable lastThrown;

    public Calls thread() {
        threads.add(new Calls());
        return threads.get(threads.size() - 1);
    }

    /** These calls look at what the threads have left. */
    public Calls after() {
        return after;
    }

    /** Has a result that is one of these objects count by its identity alone. */
    public void name(Object... known) {
        objects.addAll(Arrays.asList(known));
        named = objects.size();
    }

    public void allow(Waits allowed) {
        waits = allowed;
    }

    static void repeat(Scenario scenario) throws Throwable {
        Set<List<String>> expected = sequentialOutcomes(scenario);
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(REPEAT_MILLIS);
        while (System.nanoTime() < end) {
            AtomicInteger arrived = new AtomicInteger();
            RaceCheck race = of(scenario);
            race.check(expected, (thread, call) -> {
                if (call == 0) {
                    arrived.incrementAndGet();
                    for (int spins = 0; arrived.get() < race.threads.size(); spins++) {
                        if (spins > 20_000) {
                            Thread.yield();
                        }
                    }
                }
                ThreadLocalRandom random = ThreadLocalRandom.current();
                for (int delay = random.nextInt(1 << random.nextInt(12)); delay > 0; delay--) {
                    arrived.get();
                }
            });
        }
    }

    /** Each round loads the classes again, so it starts from new static state and leaves none behind. */
    static void repeatAfresh(Class<?> test, String method) throws Throwable {
        repeat(race -> setUp(new Reloader(test.getClassLoader()).loadClass(test.getName()), method, race));
    }

    static void setUp(Class<?> test, String method, RaceCheck race) throws Throwable {
        Method scenario = test.getDeclaredMethod(method, RaceCheck.class);
        scenario.setAccessible(true);
        try {
            scenario.invoke(null, race);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    static RaceCheck of(Scenario scenario) throws Throwable {
        RaceCheck race = new RaceCheck();
        // A new thread has the same stack each time, and so have the exceptions that the set-up makes.
        Calls setUp = new Calls().run(() -> scenario.setUp(race));
        start(setUp, call -> { }).join();
        if (setUp.results.get(0) instanceof Thrown) {
            throw ((Thrown) setUp.results.get(0)).exception;
        }
        return race;
    }

    /** A result that does not repeat, such as the time, is null. */
    static Set<List<String>> sequentialOutcomes(Scenario scenario) throws Throwable {
        List<Integer> calls = new ArrayList<>();
        List<Calls> threads = of(scenario).threads;
        for (int thread = 0; thread < threads.size(); thread++) {
            calls.addAll(Collections.nCopies(threads.get(thread).all.size(), thread));
        }
        Set<List<String>> outcomes = new LinkedHashSet<>();
        for (List<Integer> order : permutations(calls)) {
            RaceCheck race = of(scenario);
            List<String> outcome = race.inOrder(order);
            boolean hasWaited = race.hasOverlap || outcome.subList(0, calls.size()).contains(STUCK);
            if (race.waits == Waits.ANYWHERE || (race.waits == Waits.LAST ? !race.hasOverlap : !hasWaited)) {
                Thread.sleep(2);
                List<String> again = of(scenario).inOrder(order);
                for (int call = 0; call < outcome.size(); call++) {
                    outcome.set(call, outcome.get(call).equals(again.get(call)) ? again.get(call) : null);
                }
                outcomes.add(outcome);
            }
        }
        return outcomes;
    }

    private static Set<List<Integer>> permutations(List<Integer> items) {
        Set<List<Integer>> all = new LinkedHashSet<>();
        for (int first = 0; first < items.size(); first++) {
            List<Integer> rest = new ArrayList<>(items);
            Integer item = rest.remove(first);
            for (List<Integer> order : permutations(rest)) {
                order.add(item);
                all.add(order);
            }
        }
        return items.isEmpty() ? Collections.singleton(new ArrayList<>()) : all;
    }

    /** A call begins once the one before it is over, or has to wait. */
    private List<String> inOrder(List<Integer> order) throws InterruptedException {
        List<Integer> left = new ArrayList<>(order);
        List<Semaphore> turns = new ArrayList<>();
        threads.forEach(calls -> turns.add(new Semaphore(0)));
        int[] begun = new int[threads.size()];
        int finishedBeforeWait = -1;
        startAll((thread, call) -> turns.get(thread).acquireUninterruptibly());
        for (int next = 0; next < left.size(); next++) {
            int thread = left.get(next);
            if (threads.get(thread).results.size() == begun[thread]) {
                left.remove(next);
                next = -1;
                begun[thread]++;
                turns.get(thread).release();
                if (!await(() -> finished() == Arrays.stream(begun).sum(), threads, BLOCKED_MILLIS)
                        && finishedBeforeWait < 0) {
                    finishedBeforeWait = finished();
                }
            }
        }
        hasOverlap = finishedBeforeWait >= 0 && finished() > finishedBeforeWait;
        return outcome();
    }

    /** Runs the threads at the same time. {@code pace} comes before each call, with its thread and number. */
    void check(Set<List<String>> expected, BiConsumer<Integer, Integer> pace) throws InterruptedException {
        startAll(pace);
        for (Calls calls : threads) {
            calls.thread.join(BLOCKED_MILLIS / 10);
        }
        // Unless an order has one that is stuck, a call may only be waiting for work on a busy machine.
        boolean mayWait = expected.stream().anyMatch(it -> it.contains(STUCK));
        await(this::isOver, threads, mayWait ? BLOCKED_MILLIS : WAITING_MILLIS);
        List<String> outcome = outcome();
        if (expected.stream().noneMatch(it -> admits(it, outcome))) {
            throw new AssertionError("The calls gave " + outcome + ", but in sequence only " + expected, lastThrown);
        }
    }

    private static boolean admits(List<String> expected, List<String> outcome) {
        for (int call = 0; call < outcome.size(); call++) {
            String seen = outcome.get(call);
            if (expected.get(call) == null ? seen.equals(STUCK) : !seen.equals(expected.get(call))) {
                return false;
            }
        }
        return true;
    }

    private int finished() {
        return threads.stream().mapToInt(calls -> calls.results.size()).sum();
    }

    private boolean isOver() {
        return threads.stream().allMatch(calls -> calls.results.size() == calls.all.size());
    }

    private void startAll(BiConsumer<Integer, Integer> pace) {
        for (Calls calls : threads) {
            int thread = threads.indexOf(calls);
            start(calls, call -> pace.accept(thread, call));
        }
    }

    private static Thread start(Calls calls, IntConsumer pace) {
        calls.thread = new Thread(() -> {
            for (int call = 0; call < calls.all.size(); call++) {
                pace.accept(call);
                try {
                    calls.results.add(calls.all.get(call).call());
                } catch (Throwable exception) {
                    calls.results.add(new Thrown(exception));
                }
            }
        });
        calls.thread.setDaemon(true);
        calls.thread.start();
        return calls.thread;
    }

    /** Returns false if these threads get stuck first. */
    private static boolean await(BooleanSupplier isDone, List<Calls> all, long patience) throws InterruptedException {
        long ran = System.nanoTime();
        long start = ran;
        for (long waited = ran; !isDone.getAsBoolean(); Thread.sleep(1)) {
            long now = System.nanoTime();
            for (Calls calls : all) {
                Thread.State state = calls.thread.getState();
                ran = state == Thread.State.RUNNABLE ? now : ran;
                waited = state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING ? now : waited;
            }
            if (millis(now - waited) > patience || millis(now - ran) > WAITING_MILLIS
                    || millis(now - start) > RUNNING_MILLIS) {
                return isDone.getAsBoolean();
            }
        }
        return true;
    }

    private static long millis(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos);
    }

    private List<String> outcome() throws InterruptedException {
        List<String> outcome = new ArrayList<>();
        threads.forEach(calls -> describe(calls, outcome));
        if (isOver() && !after.all.isEmpty()) {
            start(after, call -> { }).join(BLOCKED_MILLIS / 10);
            await(() -> after.results.size() == after.all.size(), Collections.singletonList(after), WAITING_MILLIS);
            threads.add(after);
        }
        describe(after, outcome);
        threads.forEach(calls -> calls.thread.interrupt());
        return outcome;
    }

    private void describe(Calls calls, List<String> outcome) {
        List<Object> results = new ArrayList<>(calls.results);
        results.forEach(result -> outcome.add(show(result, 0)));
        outcome.addAll(Collections.nCopies(calls.all.size() - results.size(), STUCK));
    }

    private String show(Object value, int depth) {
        if (value instanceof Thrown) {
            lastThrown = ((Thrown) value).exception;
            return "throws " + lastThrown.getClass().getSimpleName();
        } else if (isPlain(value)) {
            return value instanceof Enum ? ((Enum<?>) value).name() : String.valueOf(value);
        } else if (number(value, named) > 0 || depth == 3) {
            return "#" + number(value, named);
        }
        List<String> parts = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                parts.add(show(Array.get(value, at), depth + 1));
            }
        } else if (value instanceof Map || value instanceof Collection) {
            Collection<?> all = value instanceof Map ? ((Map<?, ?>) value).entrySet() : (Collection<?>) value;
            Arrays.stream(all.toArray()).forEach(element -> parts.add(show(element, depth + 1)));
            if (!(value instanceof List)) {
                Collections.sort(parts);
            }
        } else if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return show(entry.getKey(), depth + 1) + "=" + show(entry.getValue(), depth + 1);
        } else if (value instanceof Optional) {
            parts.add(show(((Optional<?>) value).orElse(null), depth + 1));
        } else if (value instanceof Date) {
            return "new Date(" + ((Date) value).getTime() + ")";
        } else if (isOfJdk(value.getClass())
                && (value instanceof Comparable || value instanceof Number || value instanceof CharSequence)) {
            return value.toString();
        } else {
            return showInstance(value);
        }
        return parts.toString();
    }

    /** By its identity unless it has an {@code equals}, and by its fields that hold plain values. */
    private String showInstance(Object object) {
        StringBuilder text = new StringBuilder(object.getClass().getSimpleName().replaceFirst("\\$.*", ""));
        try {
            if (object.getClass().getMethod("equals", Object.class).getDeclaringClass() == Object.class) {
                objects.add(object);
                text.append(" #").append(number(object, objects.size()));
            }
            boolean isCursor = object instanceof Iterator || object instanceof Enumeration
                    || object instanceof Spliterator;
            for (Class<?> type = object.getClass(); !isCursor && !isOfJdk(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    field.setAccessible(true);
                    boolean isNumbers = Modifier.isFinal(field.getModifiers()) && field.getType().isArray()
                            && field.getType().getComponentType().isPrimitive();
                    if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                            && !field.getName().contains("hash") && (isNumbers || isPlain(field.get(object)))) {
                        text.append(' ').append(field.getName()).append('=').append(show(field.get(object), 0));
                    }
                }
            }
        } catch (ReflectiveOperationException unreadable) {
            throw new IllegalStateException(unreadable);
        }
        return text.toString();
    }

    /** Counted from 1 among the first objects, or else 0. */
    private int number(Object object, int first) {
        for (int at = 0; at < first; at++) {
            if (objects.get(at) == object) {
                return at + 1;
            }
        }
        return 0;
    }

    private static boolean isPlain(Object value) {
        return value == null || value instanceof Enum || value instanceof Class || value instanceof String
                || value instanceof Boolean || value instanceof Character
                || value instanceof Number && value.getClass().getName().startsWith("java.lang.");
    }

    private static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getSystemClassLoader().getParent();
    }

    /** Has its own copy of every class but the JDK's, Mockito's and this one. */
    private static final class Reloader extends ClassLoader {
        Reloader(ClassLoader parent) {
            super(parent);
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            Class<?> shared = getParent().loadClass(name);
            if (isOfJdk(shared) || name.startsWith(RaceCheck.class.getName()) || name.startsWith("org.mockito.")) {
                return shared;
            }
            try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                byte[] buffer = new byte[8192];
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    bytes.write(buffer, 0, count);
                }
                return defineClass(name, bytes.toByteArray(), 0, bytes.size(), shared.getProtectionDomain());
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name, unreadable);
            }
        }
    }
}
