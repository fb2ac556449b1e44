package shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** No call shows what a framework makes of these changes. */
public class Jobs {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Every {
        int minutes();
    }

    public static final int RETRIES = 3;

    @Every(minutes = 5)
    public void report() {}
}
