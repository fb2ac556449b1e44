package shared;

/** Its own suite never changes what it reads. */
public class Viewer {
    public static int total() {
        return Registry.count + 7;
    }

    public static int unstableLevel(boolean doubled) {
        return Hidden.level() * (doubled ? 2 : 1);
    }

    public static int unstableNames() {
        return Hidden.names();
    }

    public static int unstableSlot() {
        return Hidden.slot();
    }

    public static String user() {
        return "<" + Context.getUser() + ">";
    }

    public static int retries() {
        return Config.getInstance().getRetries() + 1;
    }
}
