package app;

import java.time.Year;

/** Its first caller fixes the year for all tests. */
public class Founding {
    private static Year year;

    public static Year year() {
        if (year == null) {
            year = Year.now();
        }
        return year;
    }

    public static int age() {
        return Year.now().getValue() - year().getValue();
    }
}
