import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;

/** One of many runs of a suite, each with its own order, locale, time zone and state of {@code assert}. */
final class Shuffled {
    private static final String[] LOCALES = {"en-US", "tr-TR"};
    private static final String[] ZONES = {"UTC", "Pacific/Chatham"};

    private Shuffled() {}

    /** Any eight runs in a row try every combination, and the first two differ in all but the zone. */
    static void run(int number, String suite, URLClassLoader loader) throws Exception {
        String locale = LOCALES[number & 1];
        String zone = ZONES[number >> 1 & 1];
        boolean asserts = Integer.bitCount(number & 7) % 2 == 0;
        Locale.setDefault(Locale.forLanguageTag(locale));
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        System.setProperty("user.timezone", zone);
        loader.setDefaultAssertionStatus(asserts);
        int jdk = Runtime.version().feature();
        long seed = new Random(1000L * number + jdk).nextLong();
        String label = "JDK " + jdk + ", " + locale + ", " + zone + (asserts ? ", -ea" : "") + ", run " + number + ": ";

        Class<?> tests = loader.loadClass(suite);
        if (isJUnit4(tests)) {
            Result result = runJUnit4(tests, seed);
            result.getFailures().forEach(failure -> Judge.emit("failed", label + failure));
            for (int i = result.getFailureCount(); i < result.getRunCount(); i++) {
                Judge.emit("passed");
            }
        } else {
            Judge.launch(tests, label, jupiterOrder(seed));
        }
    }

    /** The platform cannot order JUnit 4's tests. */
    static Result runJUnit4(Class<?> tests, long seed) {
        return new JUnitCore().run(Request.aClass(tests).sortWith(
                Comparator.comparingLong(test -> new Random(seed * test.hashCode()).nextLong())));
    }

    static Map<String, String> jupiterOrder(long seed) {
        return Map.of(
                "junit.jupiter.testmethod.order.default", "org.junit.jupiter.api.MethodOrderer$Random",
                "junit.jupiter.execution.order.random.seed", Long.toString(seed));
    }

    static boolean isJUnit4(Class<?> tests) {
        return Arrays.stream(tests.getMethods()).anyMatch(method -> method.isAnnotationPresent(org.junit.Test.class));
    }
}
