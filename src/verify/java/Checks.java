package suitesmith.verify;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

/**
 * What the stand-in's assertions mean. Those with no result report a mismatch and let the test go
 * on, so that one run finds every wrong line. The others throw it.
 */
public final class Checks {
    private static final int SHOWN_ELEMENTS = 20;
    private static final int SHOWN_DEPTH = 3;

    /** On the SJVM nothing listens, and a test ends at its first mismatch. */
    static volatile Consumer<Mismatch> listener = mismatch -> {
        throw mismatch;
    };

    private Checks() {}

    static final class Mismatch extends AssertionError {
        private static final long serialVersionUID = 1;

        Mismatch(String message) {
            super(message);
        }
    }

    public static AssertionError fail() {
        return new Mismatch("the test failed outright");
    }

    public static void assertTrue(boolean actual) {
        expect(actual, "", true, actual);
    }

    public static void assertFalse(boolean actual) {
        expect(!actual, "", false, actual);
    }

    public static void assertNull(Object actual) {
        expect(actual == null, "", null, actual);
    }

    public static void assertNotNull(Object actual) {
        expect(actual != null, "anything but ", null, actual);
    }

    public static void assertSame(Object expected, Object actual) {
        expect(expected == actual, "the very ", expected, actual);
    }

    public static void assertNotSame(Object unexpected, Object actual) {
        expect(unexpected != actual, "anything but the very ", unexpected, actual);
    }

    public static void assertEquals(Object expected, Object actual) {
        expect(equal(expected, actual), "", expected, actual);
    }

    public static void assertEquals(float expected, float actual, float delta) {
        expect(near(expected, actual, delta), "about ", expected, actual);
    }

    public static void assertEquals(double expected, double actual, double delta) {
        expect(near(expected, actual, delta), "about ", expected, actual);
    }

    public static void assertNotEquals(Object unexpected, Object actual) {
        expect(!equal(unexpected, actual), "anything but ", unexpected, actual);
    }

    public static void assertNotEquals(float unexpected, float actual, float delta) {
        expect(!near(unexpected, actual, delta), "nothing near ", unexpected, actual);
    }

    public static void assertNotEquals(double unexpected, double actual, double delta) {
        expect(!near(unexpected, actual, delta), "nothing near ", unexpected, actual);
    }

    public static void assertArrayEquals(Object expected, Object actual) {
        expect(Objects.deepEquals(expected, actual), "", expected, actual);
    }

    public static void assertArrayEquals(float[] expected, float[] actual, float delta) {
        boolean holds = sameLength(expected, actual);
        for (int i = 0; holds && expected != null && i < expected.length; i++) {
            holds = near(expected[i], actual[i], delta);
        }
        expect(holds, "about ", expected, actual);
    }

    public static void assertArrayEquals(double[] expected, double[] actual, double delta) {
        boolean holds = sameLength(expected, actual);
        for (int i = 0; holds && expected != null && i < expected.length; i++) {
            holds = near(expected[i], actual[i], delta);
        }
        expect(holds, "about ", expected, actual);
    }

    public static void assertIterableEquals(Iterable<?> expected, Iterable<?> actual) {
        expect(sameElements(expected, actual), "", expected, actual);
    }

    public static <T> T assertInstanceOf(Class<T> type, Object actual) {
        if (!type.isInstance(actual)) {
            throw new Mismatch("expected " + type.getName() + " but got " + describe(actual));
        }
        return type.cast(actual);
    }

    public static <T extends Throwable> T assertThrows(Class<T> type, Executable code) {
        try {
            code.execute();
        } catch (Throwable thrown) {
            return assertInstanceOf(type, thrown);
        }
        throw new Mismatch("expected " + type.getName() + " but nothing was thrown");
    }

    public static <T extends Throwable> T assertThrowsExactly(Class<T> type, Executable code) {
        T thrown = assertThrows(type, code);
        if (thrown.getClass() != type) {
            throw new Mismatch("expected exactly " + type.getName() + " but got " + describe(thrown));
        }
        return thrown;
    }

    public static <T> T assertDoesNotThrow(ThrowingSupplier<T> code) {
        try {
            return code.get();
        } catch (Throwable thrown) {
            throw new Mismatch("expected no exception but got " + describe(thrown));
        }
    }

    private static void expect(boolean holds, String relation, Object expected, Object actual) {
        if (!holds) {
            listener.accept(new Mismatch("expected " + relation + describe(expected) + " but got " + describe(actual)));
        }
    }

    /** Like JUnit, this asks {@code equals} even when both are one object. */
    private static boolean equal(Object expected, Object actual) {
        return expected == null ? actual == null : expected.equals(actual);
    }

    private static boolean near(float expected, float actual, float delta) {
        return within(Math.abs(expected - actual), delta) || Float.compare(expected, actual) == 0;
    }

    private static boolean near(double expected, double actual, double delta) {
        return within(Math.abs(expected - actual), delta) || Double.compare(expected, actual) == 0;
    }

    private static boolean within(double difference, double delta) {
        if (!(delta >= 0)) {
            throw new Mismatch("a delta cannot be " + delta);
        }
        return difference <= delta;
    }

    private static boolean sameLength(Object expected, Object actual) {
        return expected == null || actual == null
                ? expected == actual
                : Array.getLength(expected) == Array.getLength(actual);
    }

    private static boolean sameElements(Iterable<?> expected, Iterable<?> actual) {
        if (expected == actual || expected == null || actual == null) {
            return expected == actual;
        }
        Iterator<?> left = expected.iterator();
        Iterator<?> right = actual.iterator();
        while (left.hasNext() && right.hasNext()) {
            Object a = left.next();
            Object b = right.next();
            boolean nested = a instanceof Iterable && b instanceof Iterable;
            if (!(nested ? sameElements((Iterable<?>) a, (Iterable<?>) b) : Objects.equals(a, b))) {
                return false;
            }
        }
        return !left.hasNext() && !right.hasNext();
    }

    static String describe(Object value) {
        try {
            return describe(value, SHOWN_DEPTH);
        } catch (RuntimeException | StackOverflowError unprintable) {
            return value.getClass().getName();
        }
    }

    /** Avoids the user's {@code toString}, which could change what the next assertion sees. */
    private static String describe(Object value, int depth) {
        if (value == null || value instanceof Boolean || value instanceof Character || value instanceof Throwable) {
            return String.valueOf(value);
        }
        if (value instanceof String) {
            return "\"" + value + "\"";
        }
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        boolean fromJdk = value.getClass().getClassLoader() == null;
        if (fromJdk && value instanceof Number) {
            return value.toString();
        }
        if (fromJdk && value instanceof Collection) {
            return describe(((Collection<?>) value).toArray(), depth);
        }
        if (!value.getClass().isArray() || depth == 0) {
            return value.getClass().getTypeName();
        }
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < Array.getLength(value) && i <= SHOWN_ELEMENTS; i++) {
            elements.add(i < SHOWN_ELEMENTS ? describe(Array.get(value, i), depth - 1) : "...");
        }
        return elements.toString();
    }
}
