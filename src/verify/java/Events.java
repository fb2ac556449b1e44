package suitesmith.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Writes the lines that {@code jvm.rs} reads. */
final class Events {
    /** Keeps an event within one atomic write to a pipe. */
    private static final int LONGEST_MESSAGE = 1000;

    private static final FileOutputStream STDOUT = new FileOutputStream(FileDescriptor.out);

    private Events() {}

    static void done() {
        send("done");
    }

    static void test(String name) {
        send("test\t" + name);
    }

    static void problem(String kind, long line, String message) {
        String start = message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "..." : message;
        send(kind + "\t" + Math.max(line, 0) + "\t" + start.replaceAll("\\s*\\R\\s*", "; "));
    }

    private static void send(String event) {
        try {
            // The first line break ends whatever a test wrote straight to the file descriptor.
            STDOUT.write(("\n\1suitesmith\t" + event + "\n").getBytes(UTF_8));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }
}
