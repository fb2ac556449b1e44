package app;

import java.io.IOException;
import java.net.Socket;

/** A collaborator whose finalizer reads a field. */
public class Spool {
    private Object first, second, third;
    private boolean isClosed;

    public int size() throws IOException {
        try (Socket socket = new Socket("spool", 1)) {
            return socket.getInputStream().read();
        }
    }

    @Override
    protected void finalize() {
        isClosed = !isClosed && first == second && third == null;
    }
}
