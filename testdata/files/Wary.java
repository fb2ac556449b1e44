import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Only the SJVM runs these. None ends in a plain run, and in a wary one just the harmful ones do. */
public class Wary {
    private static void harm() { new File("absent").delete(); }
    private static File with(Path folder, String... names) {
        for (String name : names) new File(folder.toFile(), name).mkdir();
        return folder.toFile();
    }

    public static void harmfulWord(Path folder) { if (folder.toString().contains("scratch")) harm(); }
    public static void harmfulStart(Path folder) { if (folder.resolve("a").toFile().getParent().startsWith("/opt")) harm(); }
    public static void harmfulRewrite(Path folder) { new File(folder.toString().replace("scratch", "kept"), "a").mkdir(); }
    public static void harmfulDepth(Path folder) { if (folder.getNameCount() == 17) harm(); }
    public static void harmfulPart(Path folder) { for (Path part : folder) if (part.toString().equals("scratch")) harm(); }
    public static void harmfulAddress(Path folder) { if (folder.toFile().toURI().toString().contains("scratch")) harm(); }
    public static void harmfulHash(Path folder) { if (folder.toFile().hashCode() == 17) harm(); }
    public static void harmfulOrder(Path folder) { if (with(folder, "a", "b", "c").list()[0].equals("b")) harm(); }
    public static void harmfulMessage(Path folder) {
        try { Files.size(folder.resolve("a")); } catch (IOException e) { if (e.getMessage().contains("scratch")) harm(); }
    }

    public static void joined(Path folder) throws IOException { new FileWriter(folder + File.separator + "a").close(); }
    public static void built(Path folder) throws IOException { Files.createFile(Paths.get(new StringBuilder().append(folder).toString(), "a")); }
    public static void byExtension(Path folder) throws IOException { Path it = folder.resolve("a"); if (!it.toString().endsWith(".properties")) Files.write(it, List.of("a")); }
    public static void printed(Path folder) throws IOException { try (PrintWriter out = new PrintWriter(folder + "/a")) { out.println("a"); } }
    public static void buffered(Path folder) throws IOException { try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("a"))) { out.newLine(); out.write("a"); } }
    public static void cleaned(Path folder) { for (File it : with(folder, "a", "b").listFiles()) it.delete(); }
    public static long counted(Path folder) throws IOException { return Files.list(with(folder, "a", "b", "c").toPath()).count(); }
}
