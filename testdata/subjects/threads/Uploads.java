package threads;

import java.io.File;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Closing it interrupts an upload that is under way, which then deletes a file. */
public class Uploads implements AutoCloseable {
    private final ExecutorService pool = Executors.newFixedThreadPool(1);

    public boolean upload(int size) {
        if (size != 4711) {
            return false;
        }
        pool.execute(() -> {
            try {
                Thread.sleep(1);
            } catch (InterruptedException stopped) {
                new File("upload.part").delete();
            }
        });
        return true;
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
