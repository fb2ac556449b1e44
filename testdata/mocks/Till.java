package app;

import java.io.IOException;
import java.sql.SQLWarning;

/** Only an {@code assert} asks one question, and only a failure keeps one method inside the JVM. */
public class Till extends Terminal {
    public static int stock(Books books) {
        assert books.count() > 0;
        return 1;
    }

    public static String warning() {
        return new SQLWarning("late").getMessage();
    }

    public static String settle(Notifier notifier) throws InterruptedException {
        try {
            notifier.send("bank", "settle");
            Runtime.getRuntime().exec("no-such-settling-tool");
            return "settled";
        } catch (IOException e) {
            return "postponed";
        }
    }

    public boolean isBusy() throws IOException {
        return load() > 80;
    }
}
