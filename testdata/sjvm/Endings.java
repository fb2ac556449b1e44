import java.io.*;
import java.nio.file.*;
import java.util.concurrent.*;

/** Only the SJVM runs these. Each name starts with the reason that ends its path. */
public class Endings {
    static class Broken { static int value = Integer.parseInt("x"); }
    private static native void absent();

    public static void stepLimit_loop() { while (true) {} }
    public static void stackLimit_recursion() { stackLimit_recursion(); }
    public static void stackLimit_throughNatives() { new Object() { public String toString() { return "" + java.util.List.of(this); } }.toString(); }
    public static Object heapLimit_array() { return new long[Integer.MAX_VALUE]; }
    public static int failedInitialiser_read() { return Broken.value; }
    public static void missingNative_own() { absent(); }
    public static Object outsideWorld_read() throws Exception { return new FileReader("absent"); }
    public static Object outsideWorld_write() throws Exception { return new PrintWriter("absent"); }
    public static Object outsideWorld_exists() { return new File("absent").exists(); }
    public static Object outsideWorld_files() throws Exception { return Files.readString(Path.of("absent")); }
    public static Object outsideWorld_socket() { return new java.net.Socket(); }
    public static Object outsideWorld_process() throws Exception { return new ProcessBuilder("absent").start(); }
    public static Object outsideWorld_input() { return new java.util.Scanner(System.in).next(); }
    public static void outsideWorld_exit() { System.exit(1); }
    public static void outsideWorld_library() { System.loadLibrary("absent"); }
    public static void threads_start() { new Thread(() -> {}).start(); }
    public static void threads_sleep() throws Exception { Thread.sleep(1); }
    public static synchronized void threads_wait() throws Exception { Endings.class.wait(); }
    public static void threads_park() throws Exception { new CountDownLatch(1).await(); }
    public static void threads_executor() { Executors.newSingleThreadExecutor().execute(() -> {}); }
    public static Object threads_parallel() { return java.util.stream.IntStream.range(0, 9).parallel().sum(); }
    public static Object unsupported_handle() { return java.lang.invoke.MethodHandles.identity(int.class); }
    public static Object unsupported_offHeap() { return java.nio.ByteBuffer.allocateDirect(1); }
}
