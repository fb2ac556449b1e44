package shop;

import java.time.Year;

public class Planner {
    private static final int LAST_YEAR = Year.now().getValue() + 100;

    /** Ends only for a year that is too late, and that moves on with the clock. */
    public void await(int year) {
        while (year > 0 && year <= LAST_YEAR) {
            year += 0;
        }
    }

    public String name() {
        return "planner";
    }
}
