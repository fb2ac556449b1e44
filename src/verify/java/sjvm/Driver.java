package suitesmith.sjvm;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One run of one test of JUnit or TestNG, on the SJVM. Extensions and rules other than Mockito's are not run. */
final class Driver {
    private static final String[] TESTS = {"Test", "ParameterizedTest", "RepeatedTest"};
    private static final String[] SKIPPED = {"Disabled", "Ignore", "EnabledIfEnvironmentVariable", "EnabledIfSystemProperty"};

    /** The machine reads these two. A nested test goes by the name of its class. */
    final String name;
    boolean hasBegun;
    /** The test's class, after those that it is nested in. */
    private final List<Level> levels;
    private final Method method;
    private final Object[] row;

    /** A test class, with what runs around its tests. */
    private static final class Level {
        final Class<?> type;
        final List<Method> first = new ArrayList<>();
        final List<Method> before = new ArrayList<>();
        final List<Method> after = new ArrayList<>();
        final List<Field> folders = new ArrayList<>();
        final List<Method> tests = new ArrayList<>();
        boolean hasMocks;

        Level(Class<?> type) {
            this.type = type;
            boolean isJunit3 = Marks.lineage(type).stream().anyMatch(it -> it.getName().equals("junit.framework.TestCase"));
            for (Method it : Marks.methods(type)) {
                String plain = isJunit3 && it.getParameterCount() == 0 ? it.getName() : "";
                if (Marks.has(it, "BeforeAll", "BeforeClass")) {
                    first.add(it);
                } else if (Marks.has(it, "BeforeEach", "Before", "BeforeMethod") || plain.equals("setUp")) {
                    before.add(it);
                } else if (Marks.has(it, "AfterEach", "After", "AfterMethod") || plain.equals("tearDown")) {
                    after.add(0, it);
                } else if ((Marks.has(it, TESTS) || plain.startsWith("test")) && !Marks.has(it, SKIPPED)) {
                    tests.add(it);
                }
            }
            for (Class<?> owner : Marks.lineage(type)) {
                for (Field field : owner.getDeclaredFields()) {
                    hasMocks |= Marks.has(field, "Mock", "Spy", "Captor", "InjectMocks");
                    if (Marks.has(field, "TempDir") || field.getType().getSimpleName().equals("TemporaryFolder")) {
                        field.setAccessible(true);
                        folders.add(field);
                    }
                }
            }
        }
    }

    private Driver(List<Level> levels, Method method, Object[] row) {
        this.name = levels.size() > 1 ? levels.get(1).type.getSimpleName() : method.getName();
        this.levels = levels;
        this.method = method;
        this.row = row;
    }

    private static native Path folder();

    /** The runs of all tests in a class and in those that are nested in it. */
    static Object[] find(Class<?> type) {
        List<Driver> found = new ArrayList<>();
        find(List.of(), type, found);
        return found.toArray();
    }

    private static void find(List<Level> outer, Class<?> type, List<Driver> found) {
        // A suite that is switched off is still kept up to date.
        boolean isSuite = type.getSimpleName().contains("GeneratedTest");
        if (Modifier.isAbstract(type.getModifiers()) || !isSuite && Marks.has(type, SKIPPED)) {
            return;
        }
        Level level = new Level(type);
        List<Level> levels = new ArrayList<>(outer);
        levels.add(level);
        for (Method test : level.tests) {
            try {
                for (Object[] row : Rows.of(type, test, () -> instances(levels).get(outer.size()))) {
                    found.add(new Driver(levels, test, row));
                }
            } catch (Throwable noRows) {
                found.add(new Driver(levels, test, null));
            }
        }
        for (Class<?> inner : type.getDeclaredClasses()) {
            if (Modifier.isStatic(inner.getModifiers())) {
                find(List.of(), inner, found);
            } else if (Marks.has(inner, "Nested")) {
                find(levels, inner, found);
            }
        }
    }

    private static List<Object> instances(List<Level> levels) throws Throwable {
        List<Object> instances = new ArrayList<>();
        for (Level level : levels) {
            Constructor<?> constructor = level.type.getDeclaredConstructors()[0];
            constructor.setAccessible(true);
            Object[] outer = instances.isEmpty() ? new Object[0] : new Object[] {instances.get(instances.size() - 1)};
            try {
                instances.add(constructor.newInstance(
                        filled(outer, constructor.getParameterTypes(), constructor.getParameterAnnotations())));
            } catch (InvocationTargetException wrapper) {
                throw wrapper.getCause();
            }
        }
        return instances;
    }

    /** Returns if the test passes. */
    void run() throws Throwable {
        if (row == null) {
            throw new IllegalStateException("its arguments cannot be made");
        }
        for (Level level : levels) {
            for (Method it : level.first) {
                if (Modifier.isStatic(it.getModifiers())) {
                    call(it, null);
                }
            }
        }
        List<Object> instances = instances(levels);
        for (int i = 0; i < levels.size(); i++) {
            setUp(levels.get(i), instances.get(i));
        }
        hasBegun = true;
        runMethod(instances.get(levels.size() - 1));
        for (int i = levels.size() - 1; i >= 0; i--) {
            for (Method it : levels.get(i).after) {
                call(it, instances.get(i));
            }
        }
    }

    private static void setUp(Level level, Object instance) throws Throwable {
        for (Field field : level.folders) {
            if (field.getType() == Path.class || field.getType() == File.class) {
                field.set(instance, supplied(field.getType(), new Annotation[0]));
                continue;
            }
            for (Field inRule : field.getType().getDeclaredFields()) {
                if (inRule.getType() == File.class && !Modifier.isFinal(inRule.getModifiers())) {
                    inRule.setAccessible(true);
                    inRule.set(field.get(instance), folder().toFile());
                }
            }
        }
        if (level.hasMocks) {
            Marks.callStatic("org.mockito.MockitoAnnotations", "initMocks", instance);
        }
        for (Method it : level.first) {
            if (!Modifier.isStatic(it.getModifiers())) {
                call(it, instance);
            }
        }
        for (Method it : level.before) {
            call(it, instance);
        }
    }

    private void runMethod(Object instance) throws Throwable {
        List<Class<?>> expected = new ArrayList<>();
        Annotation test = Marks.find(method, "Test");
        if (test != null) {
            Collections.addAll(expected, Marks.element(test, "expectedExceptions", new Class<?>[0]));
            expected.add(Marks.<Class<?>>element(test, "expected", null));
            expected.removeIf(it -> it == null || it.getName().equals("org.junit.Test$None"));
        }
        try {
            call(method, instance, row);
        } catch (Throwable thrown) {
            if (expected.stream().anyMatch(it -> it.isInstance(thrown))) {
                return;
            }
            throw thrown;
        }
        if (!expected.isEmpty()) {
            throw new AssertionError("nothing was thrown");
        }
    }

    private static void call(Method method, Object instance, Object... given) throws Throwable {
        Marks.invoke(method, instance, filled(given, method.getParameterTypes(), method.getParameterAnnotations()));
    }

    /** Adds the arguments that extensions would supply. */
    private static Object[] filled(Object[] given, Class<?>[] types, Annotation[][] annotations) throws Throwable {
        Object[] all = new Object[types.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = i < given.length ? given[i] : supplied(types[i], annotations[i]);
        }
        return all;
    }

    private static Object supplied(Class<?> type, Annotation[] annotations) throws Throwable {
        for (Annotation annotation : annotations) {
            if (Marks.nameOf(annotation).equals("Mock")) {
                return Marks.callStatic("org.mockito.Mockito", "mock", type);
            }
        }
        if (type.getName().startsWith("org.junit.") && type.isInterface()) {
            // Such as TestInfo, which tests mostly only print.
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, asked, arguments) ->
                    asked.getReturnType() == String.class ? "" : asked.getReturnType() == Optional.class ? Optional.empty() : null);
        }
        return type == Path.class ? folder() : type == File.class ? folder().toFile() : null;
    }
}
