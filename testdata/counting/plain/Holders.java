package counting;

import java.io.File;

/** The search runs the holder's initialiser, but no test can. */
public class Holders {
    private static class Lazy {
        static final int WIDTH = widthOf("lazy");
    }

    private static int widthOf(String name) {
        return name.isEmpty() ? 0 : name.length();
    }

    public static int width(boolean isLazy) {
        if (isLazy) {
            int width = Lazy.WIDTH;
            return new File("absent").delete() ? width : 0;
        }
        return 1;
    }
}
