package app;

import java.time.Year;

/** A mock of the clock might be open when the holder is initialised, and so fix it for all tests. */
public class Epoch {
    private static final class Holder {
        static final Year START = Year.now();
    }

    public boolean isOld() {
        return Year.now().getValue() - Holder.START.getValue() > 5;
    }
}
