package flaky;

import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Each method has one path that no test may take, and one that is harmless. */
public class Hazards {
    private static class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    public static int exit(boolean really) {
        if (really) {
            System.exit(3);
        }
        return 1;
    }

    public static int write(boolean really) throws IOException {
        if (really) {
            new FileOutputStream("written-by-hazards").close();
        }
        return 2;
    }

    public static int spin(boolean really) {
        while (really) {
            Thread.yield();
        }
        return 3;
    }

    public static int eat(boolean really) {
        List<long[]> hoard = new ArrayList<>();
        while (really) {
            hoard.add(new long[1 << 16]);
        }
        return 4;
    }

    public static int initialise(boolean really) {
        return really ? Broken.VALUE : 5;
    }
}
