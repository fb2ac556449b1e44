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
    private static Object read(String name) throws Exception { return new FileReader(name); }
    private static Object exists(File file) { return file.exists(); }
    private static Object text(Path path) throws Exception { return Files.readString(path); }
    private static Object inside(String folder) { return new File(folder, "app.conf").exists(); }
    public static Object outsideWorld_readGiven() throws Exception { return read("absent"); }
    public static Object outsideWorld_write() throws Exception { return new PrintWriter("absent"); }
    public static Object outsideWorld_existsGiven() { return exists(new File("absent")); }
    public static Object outsideWorld_filesGiven() throws Exception { return text(Path.of("absent")); }
    public static Object outsideWorld_folderGiven() { return inside("absent"); }
    public static void outsideWorld_deleteIfThere() { File file = new File("absent"); if (file.exists()) file.delete(); }
    public static void outsideWorld_deleteOnceOpened() { try { new FileInputStream("absent").close(); new File("absent").delete(); } catch (IOException e) {} }
    public static void outsideWorld_deleteOnClose() { try { Files.newInputStream(Path.of("absent"), StandardOpenOption.DELETE_ON_CLOSE); } catch (IOException e) {} }
    public static void outsideWorld_deleteInFilter() { new File("absent").listFiles(File::delete); }
    public static void outsideWorld_readUnasked() throws Exception { if (System.getenv("MODE") != null) read("absent"); }
    public static void outsideWorld_deleteInMessage() { java.util.logging.Logger.getGlobal().fine(() -> "" + new File("absent").delete()); }
    public static void outsideWorld_deleteInSystemMessage() { System.getLogger("a").log(System.Logger.Level.DEBUG, () -> "" + new File("absent").delete()); }
    public static void outsideWorld_hostNameOnOtherSide() { java.net.InetAddress address = java.net.InetAddress.getLoopbackAddress(); if (new File("absent").exists()) address.getHostName(); }
    public static void outsideWorld_ownLogger() { org.jboss.logging.Own.rotate(); }
    public static void outsideWorld_logSetUp() { java.util.logging.LogManager.getLogManager().reset(); }
    public static Object outsideWorld_url() throws Exception { return new java.net.URL("file:absent").openStream(); }
    public static Object outsideWorld_location() throws Exception { return Endings.class.getProtectionDomain().getCodeSource().getLocation().openStream(); }
    public static Object outsideWorld_resourceAge() throws Exception { return Endings.class.getResource("Endings.class").openConnection().getLastModified(); }
    public static Object outsideWorld_hostName() throws Exception { return java.net.InetAddress.getByName("absent.invalid"); }
    public static Object outsideWorld_loaderWithUrls() throws Exception { return new java.net.URLClassLoader(new java.net.URL[] {new java.net.URL("file:absent")}); }
    public static void outsideWorld_contextLoader() { Thread.currentThread().setContextClassLoader(new ClassLoader() {}); }
    public static Object unsupported_isolatedLoader() { return new ClassLoader(null) {}; }
    public static Object unsupported_defineClass() { return new ClassLoader() { Object made = defineClass(null, new byte[0], 0, 0); }; }
    public static Object unsupported_ownLookUp() throws Exception { return Class.forName("Endings", false, new ClassLoader() { public Class<?> loadClass(String name) { return null; } }); }
    public static Object outsideWorld_socket() { return new java.net.Socket(); }
    public static Object outsideWorld_process() throws Exception { return new ProcessBuilder("absent").start(); }
    public static Object outsideWorld_input() { return new java.util.Scanner(System.in).next(); }
    public static void outsideWorld_exit() { System.exit(1); }
    public static void outsideWorld_library() { System.loadLibrary("absent"); }
    public static void threads_sleep() throws Exception { Thread.sleep(6); }
    public static void threads_sleepOften() throws Exception { for (int n = 0; n < 6; n++) Thread.sleep(1); }
    public static void threads_sleepByChance() throws Exception { Thread.sleep(new java.util.Random().nextInt(2)); }
    public static synchronized void threads_wait() throws Exception { Endings.class.wait(); }
    public static void threads_park() throws Exception { new CountDownLatch(1).await(); }
    public static void threads_timeOut() throws Exception { new CountDownLatch(1).await(2, TimeUnit.SECONDS); }
    public static void threads_shortTimeOut() throws Exception { CompletableFuture.runAsync(() -> {}).get(50, TimeUnit.MILLISECONDS); }
    public static void threads_soonDue() throws Exception { Executors.newScheduledThreadPool(1).schedule(() -> {}, 50, TimeUnit.MILLISECONDS).get(); }
    public static void threads_deadlock() { CompletableFuture.runAsync(() -> new CompletableFuture<>().join()).join(); }
    public static void threads_unsafeList() { java.util.stream.IntStream.range(0, 4).parallel().forEach(new java.util.ArrayList<Integer>()::add); }
    public static void threads_findAny() { java.util.stream.IntStream.range(0, 4).parallel().findAny(); }
    public static void threads_twoResults() {
        CompletableFuture<Integer> result = new CompletableFuture<>();
        new Thread(() -> result.complete(1)).start();
        result.complete(2);
    }
    static class Shared {
        static final ExecutorService POOL = Executors.newCachedThreadPool();
        static final java.lang.ref.Cleaner CLEANER = java.lang.ref.Cleaner.create();
    }
    public static void threads_sharedPool() { Shared.POOL.shutdown(); }
    public static void outsideWorld_unawaited() { new Thread(() -> new java.io.File("/data").delete()).start(); }
    static class Janitor {
        static {
            Thread daemon = new Thread(() -> new java.io.File("/data").delete());
            daemon.setDaemon(true);
            daemon.start();
        }
    }
    static class Hooked {
        static { Runtime.getRuntime().addShutdownHook(new Thread(() -> new java.io.File("/data").delete())); }
    }
    public static void outsideWorld_hook() { new Hooked(); }
    public static void outsideWorld_cleaner() { Shared.CLEANER.register(new Object(), () -> new java.io.File("/data").delete()); }
    public static void outsideWorld_daemon() { new Janitor(); }
    public static Object unsupported_handle() { return java.lang.invoke.MethodHandles.loop(); }
    public static void outsideWorld_throughHandle() throws Throwable { java.lang.invoke.MethodHandles.publicLookup().unreflect(System.class.getMethod("exit", int.class)).invoke(1); }
    public static void outsideWorld_handleInUnstableBranch() throws Throwable { if (System.getenv("A") != null) java.lang.invoke.MethodHandles.identity(int.class).invoke(1); }
    public static Object unsupported_offHeap() throws Exception {
        var constructor = sun.misc.Unsafe.class.getDeclaredConstructor();
        constructor.setAccessible(true);
        var unsafe = constructor.newInstance();
        // The fifth field of a buffer is its address.
        return unsafe.getByte(unsafe.getLong(java.nio.ByteBuffer.allocateDirect(1), 16 + 4 * 8));
    }
    public static Object unsupported_provider() throws Exception { return javax.crypto.Cipher.getInstance("AES", "BC"); }
    public static Object unsupported_algorithm() throws Exception { return java.security.KeyFactory.getInstance("EC"); }
    public static void outsideWorld_providers() { java.security.Security.removeProvider("SUN"); }
    public static void outsideWorld_changedProvider() { java.security.Security.getProvider("SUN").setProperty("a", "b"); }
    public static void outsideWorld_providersInUnstableBranch() { if (System.getenv("A") != null) java.security.Security.removeProvider("SUN"); }
    public static void outsideWorld_serialFilter() { ObjectInputFilter.Config.setSerialFilter(info -> ObjectInputFilter.Status.REJECTED); }
    public static void unsupported_serialLambda() throws Exception { new ObjectOutputStream(new ByteArrayOutputStream()).writeObject((Runnable & Serializable) () -> {}); }
    public static Object outsideWorld_entity() throws Exception { return javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream("<!DOCTYPE a SYSTEM 'absent.dtd'><a/>".getBytes("UTF-8"))); }
    public static Object outsideWorld_screen() { return java.awt.Toolkit.getDefaultToolkit(); }
}
