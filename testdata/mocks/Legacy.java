package app;

import java.io.IOException;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** It makes its collaborators itself, or calls them statically. */
public class Legacy {
    private Link link;

    public void connect(int port) throws IOException {
        link = new Link(port);
    }

    public String status() throws IOException {
        if (link == null) {
            return "offline";
        }
        if (link.ask("load") > 80) {
            link.hangUp();
            return "busy";
        }
        return "idle";
    }

    public static String backUp() throws InterruptedException {
        try {
            return Shell.run("no-such-backup-tool") == 3 ? "full" : "done";
        } catch (IOException e) {
            return e.getMessage() == null ? "missing" : e.getMessage();
        }
    }

    public static boolean isPrivileged() throws IOException {
        try (ServerSocket server = new ServerSocket(0)) {
            return server.getLocalPort() < 1024;
        }
    }

    public static boolean isWritable(String url) throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        return !connection.isReadOnly();
    }

    public static boolean hasBooks(Books books, int page) {
        Paging.start(page, 10);
        return books.count() > 0;
    }
}
