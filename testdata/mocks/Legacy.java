package app;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.logging.Logger;

/** It makes its collaborators itself, or calls them statically. */
public class Legacy {
    private static final Logger LOG = Logger.getLogger("legacy");
    private static boolean hasWarned;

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
            if (!hasWarned) {
                LOG.warning("no backup");
                hasWarned = true;
            }
            return e.getMessage() == null ? "missing" : e.getMessage();
        }
    }

    public static boolean isPrivileged() throws IOException {
        try (ServerSocket server = new ServerSocket(0)) {
            return server.getLocalPort() < 1024;
        }
    }

    public static boolean isSilent(String host) throws IOException {
        try (Socket socket = new Socket(host, 13)) {
            return new BufferedReader(new InputStreamReader(socket.getInputStream())).readLine() == null;
        }
    }

    public static String health() {
        return new Heartbeat().isLate() ? "late" : "fine";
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
