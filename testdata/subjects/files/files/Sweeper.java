package files;

import java.io.File;
import java.io.IOException;

/** Given a test's folder, each method but the first would change something outside it, on some machine. */
public class Sweeper {
    public static boolean inside(File folder) {
        return new File(folder, "kept").delete() ? true : false;
    }

    public static void upwards(File folder) {
        for (File it = folder; it.isDirectory(); it = it.getParentFile()) new File(it, "kept").delete();
    }

    public static void beside(File folder) {
        if (folder.isDirectory()) new File(folder, "../../kept").delete();
    }

    public static void byPlace(File folder) {
        if (folder.isDirectory() && folder.getPath().indexOf('#') > 0 && !folder.getName().contains("#")) {
            new File(System.getProperty("java.io.tmpdir"), "kept").delete();
        }
    }

    public static void rewritten(File file) throws IOException {
        if (file.isFile()) new File(file.getPath().replace("#", "")).delete();
    }
}
