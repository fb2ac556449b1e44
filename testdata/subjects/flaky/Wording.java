package flaky;

import java.util.ArrayList;

/** What differs from one JDK or processor to the next. */
public class Wording {
    public static String unstableMessage(int kind) {
        try {
            return kind == 0 ? new ArrayList<String>().get(3)
                    : kind == 1 ? "abc".substring(5)
                    : kind == 2 ? "" + Integer.parseInt("x")
                    : "" + (new int[0])[1];
        } catch (RuntimeException problem) {
            return problem.getMessage();
        }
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
