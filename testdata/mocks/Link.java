package app;

import java.io.IOException;
import java.net.Socket;

/** It connects as soon as it is made. */
public class Link {
    private final Socket socket;

    public Link(int port) throws IOException {
        socket = new Socket((String) null, port);
    }

    int ask(String question) throws IOException {
        socket.getOutputStream().write(question.length());
        return socket.getInputStream().read();
    }

    void hangUp() throws IOException {
        socket.close();
    }
}
