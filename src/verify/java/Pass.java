package suitesmith.verify;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One run through a suite, and the loader that it shares with the user's classes.
 * The parent holds the stand-in, which so wins over a JUnit on the class path.
 */
final class Pass extends URLClassLoader {
    private final Hidden hidden;
    private final Map<String, byte[]> suiteClasses;
    private final boolean usesMockito;
    private final boolean usesRealAssertions;

    Pass(List<Path> classpath, Hidden hidden, Map<String, byte[]> suiteClasses) throws IOException {
        super(new URL[0], Pass.class.getClassLoader());
        this.hidden = hidden;
        this.suiteClasses = suiteClasses;
        usesMockito = mentions("org/mockito/Mock");
        usesRealAssertions = mentions("org/assertj/") || mentions("org/testng/Assert");
        for (Path entry : classpath) {
            addURL(entry.toUri().toURL());
        }
    }

    private boolean mentions(String name) {
        return suiteClasses.values().stream()
                .anyMatch(bytes -> new String(bytes, StandardCharsets.ISO_8859_1).contains(name));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = suiteClasses.get(name);
        return bytes == null ? super.findClass(name) : defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    public URL findResource(String name) {
        return hidden.contains(name) ? null : super.findResource(name);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return hidden.contains(name) ? Collections.emptyEnumeration() : super.findResources(name);
    }

    void run(String className, String test) {
        Set<Integer> failedLines = new HashSet<>();
        Checks.listener = mismatch -> {
            int line = lineOf(mismatch, className, test);
            if (failedLines.add(line)) {
                Events.problem("assertion", line, mismatch.getMessage());
            }
        };
        Thread.currentThread().setContextClassLoader(this);
        try {
            Class<?> suite = loadClass(className);
            Method method = Stream.of(suite.getDeclaredMethods())
                    .filter(declared -> declared.getName().equals(test))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchMethodException(test));
            for (Object[] row : Rows.of(method)) {
                invoke(suite, method, row);
            }
        } catch (Checks.Mismatch mismatch) {
            Checks.listener.accept(mismatch);
        } catch (Throwable thrown) {
            boolean isMismatch = thrown instanceof AssertionError
                    && (usesRealAssertions || thrown.getClass().getName().startsWith("org.mockito."));
            String kind = thrown instanceof OutOfMemoryError ? "memory" : isMismatch ? "assertion" : "threw";
            Events.problem(kind, lineOf(thrown, className, test), Checks.describe(thrown));
        } finally {
            Thread.currentThread().setContextClassLoader(getParent());
            Thread.interrupted();
        }
    }

    private void invoke(Class<?> suite, Method method, Object[] row) throws Throwable {
        int modifiers = method.getModifiers();
        boolean visible = method.isAnnotationPresent(org.junit.Test.class)
                ? Modifier.isPublic(modifiers & suite.getModifiers())
                : !Modifier.isPrivate(modifiers);
        if (!visible || Modifier.isStatic(modifiers) || method.getReturnType() != void.class) {
            throw new IllegalStateException("JUnit would not run " + method);
        }
        Constructor<?> constructor = suite.getDeclaredConstructor();
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            Object instance = constructor.newInstance();
            Mocks mocks = usesMockito ? new Mocks(instance) : null;
            Throwable failure = null;
            Folder folder = new Folder(instance);
            try (folder) {
                invokeWithFixture(instance, method, row);
            } catch (InvocationTargetException wrapper) {
                failure = wrapper;
                throw wrapper;
            } finally {
                if (mocks != null) {
                    mocks.finish(failure);
                }
            }
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    private static void invokeWithFixture(Object suite, Method test, Object[] row) throws ReflectiveOperationException {
        try {
            invokeMarked(suite, List.of("BeforeEach", "Before", "BeforeMethod"));
            test.invoke(suite, row);
        } finally {
            invokeMarked(suite, List.of("AfterEach", "After", "AfterMethod"));
        }
    }

    private static void invokeMarked(Object suite, List<String> marks) throws ReflectiveOperationException {
        for (Method method : suite.getClass().getDeclaredMethods()) {
            if (Stream.of(method.getAnnotations()).anyMatch(it -> marks.contains(it.annotationType().getSimpleName()))) {
                method.setAccessible(true);
                method.invoke(suite);
            }
        }
    }

    private static int lineOf(Throwable thrown, String className, String test) {
        int line = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().equals(className) && frame.getMethodName().equals(test)) {
                line = frame.getLineNumber();
            }
        }
        return line;
    }
}
