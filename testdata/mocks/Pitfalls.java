package app;

import java.io.File;
import java.io.IOException;

/** Where a scope is open on the SJVM, and Mockito would run the real code all the same. */
public class Pitfalls {
    public static class Restored {
        private static int level;

        public static int getLevel() {
            return level;
        }

        public static void setLevel(int value) {
            if (level > 5) {
                Marker.touch();
            }
            level = value;
        }

        public static boolean send() {
            return level > 5 && Marker.touch();
        }
    }

    public static class Finalized {
        private boolean isOpen;

        public void open() {
            if (Marker.touch()) {
                isOpen = true;
            }
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            if (isOpen) {
                Marker.touch();
            }
        }
    }

    public static boolean direct() {
        return new Marker().isThere();
    }

    public static boolean throughSubclass() {
        return SubMarker.make().isThere();
    }

    public static void throughPrivateMethod() {
        if (Marker.touch()) {
            new Marker(1).clean();
        }
    }
}

class Marker {
    Marker() {
        create();
    }

    Marker(int unused) {
    }

    static boolean touch() {
        return new Marker(1).create();
    }

    private static boolean isDryRun() {
        return true;
    }

    boolean isThere() {
        return new File("marker").delete();
    }

    void clean() {
        if (!isDryRun()) {
            create();
        }
    }

    private boolean create() {
        try {
            return new File("marker").createNewFile();
        } catch (IOException e) {
            return false;
        }
    }
}

class SubMarker extends Marker {
    static Marker make() {
        return new Marker();
    }
}
