package app;

import java.io.IOException;

public class Gauge {
    public static boolean isFull(Spool spool) throws IOException {
        return spool.size() > 9;
    }
}
