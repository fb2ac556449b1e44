package shared;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.RepeatedTest;

/** A user's test that takes no lock, and counts on the defaults while others run. */
class Bystander {
    @RepeatedTest(40)
    void seesTheDefaults() {
        for (int i = 0; i < 50; i++) {
            assertEquals(80, Defaults.getWidth());
            assertEquals(0, Registry.count);
            assertEquals(3, Config.getInstance().getRetries());
            Thread.yield();
        }
    }
}
