import java.util.List;
import java.util.Objects;

/** Parameters that are cast or tested. */
class Casts {
    private Object held;

    boolean accepts(Object value) {
        return isText(value) || value instanceof Integer || held instanceof Long || isTask(held);
    }

    int sum(Object one, List<Object> many) {
        return ((Short) checked(Objects.requireNonNull(one))) + (Byte) many.get(0);
    }

    private static Object checked(Object value) {
        return value;
    }

    private static boolean isText(Object value) {
        return value instanceof CharSequence || isText(value);
    }

    private static boolean isTask(Object value) {
        return value instanceof Runnable;
    }
}
