package threads;

import java.io.Closeable;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Waits a second between attempts, unless it is told otherwise. */
public class RowLock {
    private static final Logger LOG = Logger.getLogger("locks");

    private long pause = 1000;

    public void setPause(long pause) {
        this.pause = pause;
    }

    public boolean release(Closeable row) throws InterruptedException {
        for (int attempt = 0; attempt < 3; attempt++) {
            try {
                if (LOG.isLoggable(Level.FINE)) {
                    LOG.fine("releasing");
                }
                if (row == null) {
                    throw new IOException("no row");
                }
                row.close();
                return true;
            } catch (IOException busy) {
                Thread.sleep(pause);
            }
        }
        return false;
    }
}
