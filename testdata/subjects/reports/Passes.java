package reports;

import java.lang.reflect.Constructor;

/** What a user would write for `--setup`. */
public final class Passes {
    public static Pass pass(int level) throws ReflectiveOperationException {
        Constructor<Pass> constructor = Pass.class.getDeclaredConstructor(int.class);
        constructor.setAccessible(true);
        return constructor.newInstance(level);
    }
}
