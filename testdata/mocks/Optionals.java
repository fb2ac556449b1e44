package app;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** It is tested without {@link Checked} and {@link Plugin} on the class path. */
public class Optionals {
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_PARAMETER)
    @interface Checked {}

    interface Plugin {
        void start();
    }

    public interface Registry {
        <@Checked T> T find(Class<T> type);

        int size();
    }

    public static final class Fixed implements Registry {
        private final int size;

        public Fixed(int size) {
            this.size = size;
        }

        @Override
        public <T> T find(Class<T> type) {
            return null;
        }

        @Override
        public int size() {
            return size;
        }
    }

    public static boolean isLarge(Registry registry) {
        return registry.size() > 100;
    }

    public static int started(Object candidate) {
        if (System.getenv("DEMO_MODE") != null) {
            start(candidate);
        }
        return 5;
    }

    private static void start(Object candidate) {
        ((Plugin) candidate).start();
    }
}
