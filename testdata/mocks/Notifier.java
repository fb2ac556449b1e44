package app;

import java.io.IOException;

public interface Notifier {
    void send(String address, String text) throws IOException;

    void send(String address, Book book);

    void broadcast(String format, Object... values);
}
