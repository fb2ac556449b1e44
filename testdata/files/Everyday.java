import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

/** Each case gets an empty folder, and gives the same on the SJVM and on a real JVM. */
public class Everyday {
    private static String all(Object... values) { return Arrays.deepToString(values); }
    private static String thrown(Callable<?> call) {
        try { return "" + call.call(); } catch (Exception e) { return e.getClass().getSimpleName(); }
    }
    private static List<String> names(Stream<Path> paths) {
        try (paths) { return paths.map(it -> it.getFileName().toString()).sorted().collect(Collectors.toList()); }
    }

    public static Object questions(Path folder) throws IOException {
        File file = new File(folder.toFile(), "a.txt"), inner = new File(folder.toFile(), "b/c");
        return all(file.exists(), file.length(), file.lastModified(), file.createNewFile(), file.createNewFile(), file.isFile(),
            file.isDirectory(), file.canRead(), file.canWrite(), file.isHidden(), file.list(), file.getName(), file.isAbsolute(),
            inner.mkdir(), inner.mkdirs(), inner.mkdirs(), inner.getParentFile().delete(), inner.getParentFile().getName(),
            file.renameTo(new File(inner, "d")), file.renameTo(new File(inner, "e")), inner.list(), file.delete(),
            new File(inner, "d/x").exists(), inner.listFiles()[0].delete(), inner.delete(), inner.exists(),
            thrown(() -> new File(inner, "x").createNewFile()));
    }

    public static Object texts(Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("a.xml"), "one");
        String joined = folder + File.separator + "a.xml", slashed = folder.toFile().getAbsolutePath() + "/./a.xml";
        File file = path.toFile();
        file.deleteOnExit();
        return all(new File(joined).length(), Files.size(Paths.get(slashed)), joined.endsWith(".xml"), new File(joined).equals(file),
            path.getParent().equals(folder), new File(file.getParent(), "a.xml").exists(), path.startsWith(folder),
            folder.relativize(path), file.getCanonicalFile().getName(), file.getCanonicalFile().isFile(), Files.exists(path.toRealPath()),
            path.resolveSibling("b").getFileName(), path.toAbsolutePath().normalize().equals(path), new File(file.toURI()).exists(),
            new HashSet<>(List.of(file)).contains(new File(joined)), Files.isSameFile(path, Path.of(folder.toString(), "a.xml")));
    }

    public static Object streams(Path folder) throws IOException {
        File file = folder.resolve("a").toFile();
        FileOutputStream out = new FileOutputStream(file);
        out.write(200);
        out.write(new byte[] {1, 2, 3, 4}, 1, 3);
        out.getFD().sync();
        out.close();
        out.close();
        try (OutputStream more = new FileOutputStream(file.getPath(), true)) { more.write(new byte[] {5, 6}); }
        FileInputStream in = new FileInputStream(file);
        byte[] two = new byte[2];
        String read = all(in.available(), in.read(), in.read(two), two, in.skip(1), in.readAllBytes(), in.read(), in.read(two),
            in.read(two, 0, 0), thrown(() -> in.read(two, 1, 2)), in.skip(5), in.available());
        in.close();
        return all(read, thrown(in::read), thrown(() -> { out.write(1); return 0; }), thrown(() -> new FileInputStream(folder.toFile())),
            thrown(() -> new FileReader(folder + "/none")), thrown(() -> new FileOutputStream(folder + "/none/a")));
    }

    public static Object readersAndWriters(Path folder) throws IOException {
        File file = new File(folder.toString(), "a");
        try (PrintWriter out = new PrintWriter(file, "UTF-8")) { out.println("caf\u00e9"); }
        try (Writer out = new FileWriter(file, true)) { out.write("1 2"); }
        try (PrintStream out = new PrintStream(folder + "/b")) { out.print(7); }
        try (BufferedReader in = new BufferedReader(new FileReader(file, UTF_8)); Scanner other = new Scanner(new File(folder + "/b"))) {
            return all(in.readLine().length(), in.readLine(), in.readLine(), other.next());
        }
    }

    public static Object randomAccess(Path folder) throws IOException {
        File file = folder.resolve("a").toFile();
        String missing = thrown(() -> new RandomAccessFile(file, "r"));
        try (RandomAccessFile it = new RandomAccessFile(file, "rw"); RandomAccessFile reader = new RandomAccessFile(file, "r")) {
            it.writeInt(258);
            it.seek(6);
            it.writeUTF("hi");
            it.writeBytes("x\n");
            long length = it.length();
            it.setLength(3);
            long cut = it.getFilePointer();
            it.setLength(5);
            return all(missing, length, cut, reader.readInt(), reader.read(), reader.read(), thrown(reader::readLong),
                thrown(() -> { reader.write(1); return 0; }), thrown(() -> { it.seek(-1); return 0; }));
        }
    }

    public static Object wholeFiles(Path folder) throws IOException {
        Path path = folder.resolve("a");
        Files.write(path, List.of("one", "two"));
        Files.writeString(path, "three", APPEND);
        try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("b"))) { out.write("four"); }
        try (Stream<String> lines = Files.lines(path); BufferedReader in = Files.newBufferedReader(folder.resolve("b"))) {
            return all(Files.readAllLines(path), lines.collect(Collectors.joining("+")), in.readLine(),
                Files.readAllBytes(Files.write(folder.resolve("c"), new byte[] {-1})), thrown(() -> Files.readString(folder.resolve("c"))),
                thrown(() -> Files.readString(folder.resolve("none"))), thrown(() -> Files.write(path, new byte[0], CREATE_NEW)),
                thrown(() -> Files.createFile(folder.resolve("none/a"))), Files.size(Files.write(folder.resolve("c"), new byte[0])));
        }
    }

    public static Object copyAndMove(Path folder) throws IOException {
        Path a = Files.writeString(folder.resolve("a"), "one"), b = folder.resolve("b"), deep = Files.createDirectories(folder.resolve("x/y/z"));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        return all(Files.readString(Files.copy(a, b)), thrown(() -> Files.copy(a, b)), Files.copy(a, out), out,
            Files.copy(new ByteArrayInputStream(new byte[2]), b, StandardCopyOption.REPLACE_EXISTING),
            Files.size(Files.copy(Files.createFile(folder.resolve("empty")), folder.resolve("e"))),
            Files.size(Files.move(b, a, StandardCopyOption.ATOMIC_MOVE)), Files.exists(b), Files.notExists(b),
            Files.isRegularFile(Files.move(a, deep.resolve("a"))), thrown(() -> Files.move(a, b)),
            Files.isDirectory(Files.copy(deep, b)), thrown(() -> { Files.delete(deep); return 0; }), Files.deleteIfExists(b),
            Files.deleteIfExists(b), thrown(() -> Files.createDirectory(deep)), Files.isReadable(deep), Files.isWritable(b),
            Files.exists(Files.move(folder.resolve("x"), b).resolve("y/z/a")), Files.isDirectory(Files.createDirectories(folder)));
    }

    public static Object temporary(Path folder) throws IOException {
        Path inner = Files.createTempDirectory(folder, null), path = Files.createTempFile(inner, "a", ".txt");
        File file = File.createTempFile("abc", null, folder.toFile());
        return all(Files.size(path), path.getFileName().toString().matches("a\\d+\\.txt"), file.getName().matches("abc\\d+\\.tmp"),
            file.isFile(), folder.toFile().list().length, thrown(() -> File.createTempFile("a", null, folder.toFile())),
            thrown(() -> File.createTempFile("abc", null, new File(folder + "/none"))), thrown(() -> Files.createTempFile(folder.resolve("none"), "a", "b")));
    }

    public static Object walks(Path folder) throws IOException {
        Path top = folder.resolve("top");
        Files.writeString(Files.createDirectories(top.resolve("a/b")).resolve("c.txt"), "12");
        Files.createFile(top.resolve("d.txt"));
        long[] bytes = {0};
        Files.walkFileTree(top, new SimpleFileVisitor<Path>() {
            public FileVisitResult visitFile(Path file, BasicFileAttributes about) { bytes[0] += about.size(); return FileVisitResult.CONTINUE; }
        });
        BasicFileAttributes about = Files.readAttributes(top, BasicFileAttributes.class);
        String seen;
        try (DirectoryStream<Path> texts = Files.newDirectoryStream(top, "*.txt")) {
            seen = all(names(Files.list(top)), names(Files.walk(top)), names(Files.find(top, 9, (path, it) -> it.isRegularFile())),
                texts.iterator().next().getFileName(), bytes, about.isDirectory(), about.isSymbolicLink(),
                thrown(() -> Files.list(top.resolve("d.txt"))), thrown(() -> Files.list(top.resolve("none"))));
        }
        try (Stream<Path> paths = Files.walk(top)) { paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete); }
        return all(seen, Files.exists(top));
    }

    public static Object channels(Path folder) throws IOException {
        Path a = folder.resolve("a"), b = folder.resolve("b");
        FileChannel channel = FileChannel.open(a, CREATE, READ, WRITE);
        ByteBuffer direct = ByteBuffer.allocateDirect(3), slice = ByteBuffer.wrap(new byte[] {1, 2, 3, 4, 5}).position(1).slice();
        String seen = all(channel.write(slice), channel.position(), channel.read(direct, 2), direct.get(1), channel.read(direct),
            channel.write(direct.flip(), 6), channel.size(), channel.truncate(7).position(), channel.position(1).read(ByteBuffer.allocate(9)));
        channel.force(true);
        try (FileChannel out = new FileOutputStream(b.toFile()).getChannel(); FileChannel in = new FileInputStream(a.toFile()).getChannel()) {
            seen += all(channel.transferTo(1, 3, out), out.transferFrom(in, 3, 2));
        }
        channel.close();
        try (InputStream in = Files.newInputStream(b); InputStream other = new FileInputStream(a.toFile());
                OutputStream out = new FileOutputStream(folder + "/c")) {
            seen += all(in.available(), in.skip(1), in.readAllBytes(), other.transferTo(out));
        }
        return all(seen, thrown(channel::size), Files.deleteIfExists(a), Files.deleteIfExists(b));
    }
}
