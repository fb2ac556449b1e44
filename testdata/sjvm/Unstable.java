import java.util.*;

public class Unstable {
    public static long millis() { return System.currentTimeMillis(); }
    public static long nanos() { return System.nanoTime(); }
    public static long date() { return new Date().getTime(); }
    public static int today() { return java.time.LocalDate.now().getYear(); }
    public static int random() { return new Random().nextInt(); }
    public static double mathRandom() { return Math.random(); }
    public static long uuid() { return UUID.randomUUID().getLeastSignificantBits(); }
    public static int secure() { return new java.security.SecureRandom().nextInt(); }
    public static int threadLocal() { return java.util.concurrent.ThreadLocalRandom.current().nextInt(); }
    public static String environment() { return System.getenv("HOME"); }
    public static String property() { return System.getProperty("user.dir"); }
    public static long memory() { return Runtime.getRuntime().freeMemory(); }
    public static int processors() { return Runtime.getRuntime().availableProcessors(); }
    public static int stackTrace() { return new Exception().getStackTrace().length; }
}
