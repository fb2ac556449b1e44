package files;

import java.io.File;
import java.nio.file.Path;

/** Looks only at names: nothing here touches a disk. */
public class Attachment {
    public static String kind(File file) {
        String name = file.getName();
        if (name.endsWith(".pdf")) return "document";
        if (name.startsWith(".")) return "hidden";
        return "other";
    }

    public static boolean inside(Path root, Path file) {
        return file.normalize().startsWith(root) && file.getNameCount() > root.getNameCount();
    }

    public static String join(String folder, String name) {
        return folder.endsWith(File.separator) ? folder + name : folder + File.separator + name;
    }
}
