package shop;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** No call shows what a framework makes of these changes. */
public class Jobs {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Every {
        int minutes();
    }

    public static final int RETRIES = 4;

    @Every(minutes = 10)
    public void report() {}

    @Every(minutes = 1)
    private void purge() {}
}
