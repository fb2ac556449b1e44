import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Only the SJVM runs these. Each result is marked, or differs between the worlds. */
public class Unsettled {
    public static Object path(Path folder) { return folder.toString(); }
    public static Object length(Path folder) { return folder.toString().length(); }
    public static Object name(Path folder) { return folder.getFileName(); }
    public static Object separator(Path folder) { return folder.resolve("a").toString().substring(folder.toString().length()); }
    public static Object platformSeparator(Path folder) { return File.separator; }
    public static Object relative(Path folder) { return folder.relativize(folder.resolve("a/b")).toString(); }
    public static Object canonical(Path folder) throws IOException { return folder.toRealPath().equals(folder) ? "same" : "other"; }
    public static Object temporary(Path folder) throws IOException { return Files.createTempFile(folder, "a", "b").getFileName(); }
    public static Object age(Path folder) { return folder.toFile().lastModified(); }
    public static Object time(Path folder) throws IOException { return Files.getLastModifiedTime(folder).toString(); }
    public static Object sizeOfFolder(Path folder) { return folder.toFile().length(); }
    public static Object hidden(Path folder) throws IOException { return Files.createFile(folder.resolve(".a")).toFile().isHidden(); }
    public static Object executable(Path folder) throws IOException { return Files.isExecutable(Files.createFile(folder.resolve("a"))); }
    public static Object caseOfNames(Path folder) { return folder.resolve("a").equals(folder.resolve("A")); }
    public static Object lineEnds(Path folder) throws IOException { return Files.size(Files.write(folder.resolve("a"), List.of("a"))); }
    public static Object order(Path folder) throws IOException {
        Files.createFile(folder.resolve("a"));
        Files.createFile(folder.resolve("b"));
        return folder.toFile().list()[0];
    }
    public static Object writtenOnOtherSide(Path folder) throws IOException {
        File file = new File(folder + "/a");
        OutputStream out = new FileOutputStream(file);
        if (System.getenv("A") != null) out.write(1);
        return file.length();
    }
    public static Object writtenThroughChannel(Path folder) throws IOException {
        OutputStream out = Files.newOutputStream(folder.resolve("a"));
        if (System.getenv("A") != null) out.write(1);
        return folder.resolve("a").toFile().length();
    }
    public static Object listedOnOtherSide(Path folder) throws IOException {
        Files.createFile(folder.resolve("a"));
        Iterator<Path> paths = Files.newDirectoryStream(folder).iterator();
        if (System.getenv("A") != null) paths.next();
        return paths.hasNext();
    }
}
