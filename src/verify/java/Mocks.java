package suitesmith.verify;

import java.lang.reflect.InvocationTargetException;

/**
 * Runs a test in a session of the project's own Mockito, as its extension and its runner do: with
 * the annotated fields filled, and under strict stubs.
 */
final class Mocks {
    private final Object session;

    Mocks(Object suite) throws ReflectiveOperationException {
        Class<?> builders = load("session.MockitoSessionBuilder");
        Class<?> strictness = load("quality.Strictness");
        Object builder = load("Mockito").getMethod("mockitoSession").invoke(null);
        builders.getMethod("initMocks", Object.class).invoke(builder, suite);
        builders.getMethod("strictness", strictness).invoke(builder, strictness.getField("STRICT_STUBS").get(null));
        session = builders.getMethod("startMocking").invoke(builder);
    }

    /** Fails on an unused stubbing, unless the test has failed already. */
    void finish(Throwable failure) throws ReflectiveOperationException {
        try {
            load("MockitoSession").getMethod("finishMocking", Throwable.class).invoke(session, failure);
        } finally {
            forgetMisuse();
            // A mock that is passed to another would otherwise keep each pass's classes alive.
            Object framework = load("Mockito").getMethod("framework").invoke(null);
            load("MockitoFramework").getMethod("clearInlineMocks").invoke(framework);
        }
    }

    /** A stubbing that an exception cut short would otherwise fail the next test. */
    private static void forgetMisuse() throws ReflectiveOperationException {
        try {
            load("Mockito").getMethod("validateMockitoUsage").invoke(null);
        } catch (InvocationTargetException reportedOnce) {
            // The test has failed already.
        }
    }

    /** Makes one mock, since the first takes seconds. The plugins are those that the loader finds. */
    static void warmUp(ClassLoader project) {
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(project);
        try {
            load("Mockito").getMethod("mock", Class.class).invoke(null, Sample.class);
        } catch (ReflectiveOperationException | LinkageError broken) {
            // The first test that uses it will say so.
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    public interface Sample {
        int size();
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName("org.mockito." + name);
    }
}
