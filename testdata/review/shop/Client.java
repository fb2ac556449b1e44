package shop;

import java.io.IOException;
import java.util.Objects;

public class Client {
    public static class Request {
        private int kind;
        private int size;

        public int getKind() { return kind; }
        public void setKind(int kind) { this.kind = kind; }
        public int getSize() { return size; }
        public void setSize(int size) { this.size = size; }
    }

    public static class Response {
        private String text;

        public String getText() { return text; }
        public void setText(String text) { this.text = text; }
    }

    private final Wire wire;

    public Client(String host) throws IOException {
        wire = new Wire(host);
    }

    public String read() throws IOException {
        Request request = new Request();
        request.setKind(Kinds.READ);
        Response response = new Response();
        wire.send(request, response);
        return response.getText();
    }

    public void write(String text) throws IOException {
        Objects.requireNonNull(text, "text is missing");
        Request request = new Request();
        request.setKind(Kinds.WRITE);
        wire.send(request, new Response());
    }

    public void delete() throws IOException {
        Request request = new Request();
        request.setKind(Kinds.DELETE);
        wire.send(request, new Response());
    }

    public void ping() throws IOException {
        if (!wire.isOpen()) {
            return;
        }
        Request request = new Request();
        request.setKind(Kinds.PING);
        request.setSize(12);
        wire.send(request, new Response());
    }
}
