package chains;

/** A null fails only after both branches have their credit. */
public class Dispatch {
    private Dispatch() {}

    public static int cost(boolean isUrgent, String route) {
        int fee = isUrgent ? 5 : 1;
        return fee + route.length();
    }
}
