package app;

import java.io.IOException;
import java.net.Socket;

/** A test can build one, and cannot call it. */
public final class Gateway {
    public int balance(String account) throws IOException {
        try (Socket socket = new Socket(account, 1)) {
            return socket.getInputStream().read();
        }
    }
}
