package packed;

import java.util.List;

public class Printer {
    public static int plain() {
        return 20;
    }

    public static int besideConstant(List<String> names) {
        if (Lazy.NONE != null && System.getenv("DEMO_MODE") != null) {
            String.valueOf(names);
        }
        return 21;
    }

    public static int guardedByNewObject() {
        if (Lazy.NONE != null && System.getenv("DEMO_MODE") != null) {
            String.valueOf(Lazy.another());
        }
        return 1;
    }

    public static int guardedByHeldObject() {
        Object held = Lazy.another();
        if (System.getenv("DEMO_MODE") != null) {
            String.valueOf(held);
        }
        return 1;
    }
}
