package everyday;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;

/** Each method tells apart values that a plain argument would not show. */
public class Kinds {
    public static int entries(Object[] row) {
        int count = 0;
        for (Object cell : row) {
            if (cell instanceof Map.Entry) count++;
        }
        return count;
    }

    public static String origin(Number number) {
        return number instanceof Comparable || number.getClass().getName().startsWith("java.") ? "jdk" : "other";
    }

    public static String handling(Throwable thrown) {
        if (Objects.requireNonNull(thrown) instanceof RuntimeException || thrown instanceof Error) return "rethrow";
        return thrown instanceof IOException ? "retry" : "wrap";
    }

    public static String access(ByteBuffer buffer) {
        return buffer.hasArray() ? "in place" : "copy";
    }
}
