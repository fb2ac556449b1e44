package shop;

import java.io.IOException;
import java.net.Socket;

public class Wire {
    private final Socket socket;

    public Wire(String host) throws IOException {
        socket = new Socket(host, 7);
    }

    public boolean isOpen() {
        return socket.isConnected();
    }

    public void send(Client.Request request, Client.Response response) throws IOException {
        socket.getOutputStream().write(request.getKind());
        response.setText(String.valueOf(socket.getInputStream().read()));
    }
}
