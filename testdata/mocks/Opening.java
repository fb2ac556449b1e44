package app;

import java.time.Year;

/** It is made before a test's first line, and so before any mock of the clock. */
public class Opening {
    private final int year = Year.now().getValue();
    @Autowired private Notifier notifier;

    /** Mockito prefers this to the field. */
    public void setNotifier(Notifier notifier) {
        this.notifier = null;
    }

    public int announce() {
        notifier.broadcast("all", "open");
        return Year.now().getValue() - year;
    }
}
