import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;

/** Only the SJVM runs these, and each ends there as the outside world. */
public class Escapes {
    public static void dots(Path folder) throws IOException { Files.writeString(folder.resolve("../a"), ""); }
    public static void dotsBelow(Path folder) { new File(folder + "/a/../../b").exists(); }
    public static void normalised(Path folder) throws IOException { Files.createFile(folder.resolve("../a").normalize()); }
    public static void sibling(Path folder) throws IOException { new FileOutputStream(folder + ".bak"); }
    public static void absolute(Path folder) throws IOException { Files.delete(folder.resolve("/absent")); }
    public static void relative(Path folder) { new File("absent").mkdir(); }
    public static void parent(Path folder) { folder.toFile().getParentFile().list(); }
    public static void upwards(Path folder) { for (Path it = folder; it != null; it = it.getParent()) Files.exists(it.resolve("marker")); }
    public static void itself(Path folder) { folder.toFile().delete(); }
    public static void movedOut(Path folder) throws IOException { Files.move(Files.createFile(folder.resolve("a")), Path.of("absent")); }
    public static void renamedOut(Path folder) { new File(folder + "/a").renameTo(new File("absent")); }
    public static void copiedIn(Path folder) throws IOException { Files.copy(Path.of("absent"), folder.resolve("a")); }
    public static void throughProvider(Path folder) throws IOException { folder.getFileSystem().provider().delete(Path.of("absent")); }
    public static void link(Path folder) throws IOException { Files.createSymbolicLink(folder.resolve("a"), Path.of("absent")); }
    public static void linkThroughProvider(Path folder) throws IOException { folder.getFileSystem().provider().createSymbolicLink(folder.resolve("a"), folder); }
    public static void onExit(Path folder) { new File(folder + "/../a").deleteOnExit(); }
    public static void lyingFile(Path folder) throws IOException { new FileOutputStream(new File(folder + "/a") { public String getPath() { return "absent"; } }); }
    public static void standardOutput(Path folder) { new FileOutputStream(FileDescriptor.out); }
    public static void temporary(Path folder) throws IOException { File.createTempFile("abc", null); }
    public static void temporaryPath(Path folder) throws IOException { Files.createTempDirectory("a"); }
    public static void temporaryByDefault(Path folder) throws IOException { File.createTempFile("abc", null, null); }
    public static void temporaryAbove(Path folder) throws IOException { Files.createTempFile(folder.resolve(".."), "a", null); }
    public static void temporaryPrefix(Path folder) throws IOException { File.createTempFile("../abc", null, folder.toFile()); }
    public static void unstableName(Path folder) throws IOException { Files.createFile(folder.resolve("a" + System.nanoTime())); }
    public static void unstableLetter(Path folder) { new File(folder + "/" + (char) ('a' + System.nanoTime() % 2)).mkdir(); }
    public static void unstableChoice(Path folder) { (System.getenv("A") == null ? new File(folder + "/a") : new File("absent")).delete(); }
    public static void unstableSide(Path folder) { if (System.getenv("A") != null) new File(folder + "/a").delete(); }
    public static void behindAge(Path folder) { if (folder.toFile().lastModified() % 1000 == 1) new File("absent").delete(); }
    public static void behindName(Path folder) { if (folder.toFile().getName().equals("a")) new File("absent").delete(); }
    public static void behindStream(Path folder) throws IOException { if (Files.newDirectoryStream(folder) instanceof SecureDirectoryStream) new File("absent").delete(); }
    public static void behindPlace(Path folder) { if (folder.startsWith("/absent")) new File("absent").delete(); }

    public static void backslash(Path folder) { new File(folder + "/..\\a").mkdir(); }
    public static void device(Path folder) { new File(folder + "/nul.txt").exists(); }
    public static void accent(Path folder) { new File(folder + "/\u00e9").exists(); }
    public static void otherCase(Path folder) { new File(folder + "/a").mkdir(); new File(folder + "/A").exists(); }
    public static void deletedWhileOpen(Path folder) throws IOException { new FileOutputStream(folder + "/a"); new File(folder + "/a").delete(); }
    public static void renamedOnto(Path folder) throws IOException { Files.createFile(folder.resolve("a")).toFile().renameTo(Files.createFile(folder.resolve("b")).toFile()); }
    public static void folderAsFile(Path folder) throws IOException { Files.readAllBytes(folder); }
    public static void permissions(Path folder) throws IOException { Files.readAttributes(folder, PosixFileAttributes.class); }
    public static void madeWithPermissions(Path folder) throws IOException { Files.createFile(folder.resolve("a"), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("r--------"))); }
    public static void locked(Path folder) throws IOException { FileChannel.open(Files.createFile(folder.resolve("a")), StandardOpenOption.WRITE).lock(); }
    public static void grownWhileListed(Path folder) throws IOException {
        Files.createFile(folder.resolve("a"));
        for (Path it : Files.newDirectoryStream(folder)) Files.createFile(Path.of(it + "b"));
    }
}
