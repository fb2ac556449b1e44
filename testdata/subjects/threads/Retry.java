package threads;

import java.util.function.BooleanSupplier;

public final class Retry {
    private Retry() {}

    public static int attempts(BooleanSupplier action, long backOffMillis) throws InterruptedException {
        for (int attempt = 1; attempt <= 3; attempt++) {
            if (action.getAsBoolean()) {
                return attempt;
            }
            Thread.sleep(backOffMillis * attempt);
        }
        return -1;
    }

    public static String coolDown(boolean isUrgent) {
        try {
            Thread.sleep(30_000);
            return "cold";
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return isUrgent ? "aborted" : "postponed";
        }
    }
}
