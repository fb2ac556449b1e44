package flaky;

import java.util.ArrayList;

/** What differs from one JDK or processor to the next. */
public class Wording {
    private static String messageOf(Runnable failing) {
        try {
            failing.run();
        } catch (RuntimeException problem) {
            return problem.getMessage();
        }
        return null;
    }

    public static String unstableListMessage() {
        return messageOf(() -> new ArrayList<String>().get(3));
    }

    public static String unstableNumberMessage() {
        return messageOf(() -> Integer.parseInt("x"));
    }

    public static String unstableArrayMessage() {
        return messageOf(() -> (new int[0])[1]++);
    }

    public static String ownMessage(boolean wanted) {
        return new IllegalStateException(wanted ? "ours" : "").getMessage();
    }

    public static double wave(boolean sine) {
        return sine ? Math.sin(1) : Math.pow(2.5, 0.3);
    }

    public static String unstableDigits(boolean sine) {
        return Double.toString(sine ? Math.sin(1) : Math.exp(0.3));
    }
}
