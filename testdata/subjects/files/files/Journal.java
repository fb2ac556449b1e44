package files;

import java.io.Closeable;
import java.io.File;
import java.io.FileWriter;
import java.io.IOException;
import java.io.Writer;

/** Keeps its file open. */
public class Journal implements Closeable {
    private final Writer out;

    public Journal(File file) throws IOException {
        out = new FileWriter(file, true);
    }

    public void note(int level) throws IOException {
        out.write(level > 3 ? "urgent;" : "plain;");
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
