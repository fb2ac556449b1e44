package kinds;

import java.io.File;
import java.util.ArrayDeque;
import java.util.Queue;

/** Has a race, and deletes a file on some machines. No real JVM may run that. */
public final class Janitor {
    private final Queue<String> chores = new ArrayDeque<>();

    public Janitor() {
        chores.add("sweep");
    }

    public String next() {
        if (Runtime.getRuntime().availableProcessors() > 64) {
            new File("/var/lib/janitor/lock").delete();
        }
        return chores.isEmpty() ? "" : chores.remove();
    }
}
