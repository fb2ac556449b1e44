package app;

import java.time.LocalDate;
import java.util.UUID;

/** It asks its environment through static methods. */
public class Passes {
    public String issue(String holder) {
        return holder + "/" + UUID.randomUUID();
    }

    public String season() {
        return LocalDate.now().getMonthValue() == 2 ? "carnival" : "plain";
    }

    public int price() {
        return Current.user().hasRole("staff") ? 0 : 12;
    }
}
