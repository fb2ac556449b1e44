import java.io.*;
import java.nio.file.*;
import java.util.*;

public class Unstable {
    private static class Settings {
        static final File FILE = new File("conf", "app.properties");
        static final Properties VALUES = new Properties();

        static {
            try (InputStream in = new FileInputStream(FILE)) {
                VALUES.load(in);
            } catch (IOException e) {
                // The defaults hold.
            }
        }
    }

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
    public static boolean namedFile() { return new File("app.conf").exists(); }
    public static boolean fileAtHome() { return new File(System.getProperty("user.home"), ".app").isFile(); }
    public static boolean namedPath() { return Files.exists(Paths.get("app.conf")); }
    public static boolean staticFile() { return Settings.FILE.canRead(); }
    public static String optionalSettings() { return Settings.VALUES.getProperty("mode"); }
    public static int optionalFile() { try (InputStream in = Files.newInputStream(Path.of("app.conf"))) { return in.read(); } catch (IOException e) { return 0; } }
    public static int guardedRead() throws IOException { File file = new File("app.conf"); return file.exists() ? new FileReader(file).read() : 0; }
    public static int roots() { return File.listRoots().length; }
    public static String hostName() throws Exception { return java.net.InetAddress.getLocalHost().getCanonicalHostName(); }
    public static String resourcePath() { return Unstable.class.getResource("Unstable.class").getPath(); }
    public static String location() { return Unstable.class.getProtectionDomain().getCodeSource().getLocation().getFile(); }
    public static float colour() { return java.awt.color.ColorSpace.getInstance(java.awt.color.ColorSpace.CS_sRGB).toRGB(new float[3])[0]; }
    public static boolean level() { return System.getLogger("a").isLoggable(System.Logger.Level.INFO); }
    public static int seed() { return new java.security.SecureRandom().generateSeed(1)[0]; }
    public static int key() throws Exception { return javax.crypto.KeyGenerator.getInstance("AES").generateKey().getEncoded()[0]; }
    public static String providerVersion() { return java.security.Security.getProvider("SUN").getVersionStr(); }
    public static long walk() { return StackWalker.getInstance().walk(frames -> frames.count()); }
    public static Object caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    public static Object propertyByHandle() throws Throwable { return java.lang.invoke.MethodHandles.lookup().unreflect(System.class.getMethod("getProperty", String.class)).invokeWithArguments("user.dir"); }
    public static Object newerMethod() throws Exception { return java.lang.invoke.MethodHandles.lookup().findVirtual(String.class, "stripIndent", java.lang.invoke.MethodType.methodType(String.class)); }
    public static int stackTrace() { return new Exception().getStackTrace().length; }
}
