package everyday;

public class Coercer {
    public enum Tier { BRONZE, GOLD }

    public static <N extends Number> N zero(Class<N> type) {
        if (type == Integer.class) return type.cast(0);
        if (type == Double.class) return type.cast(0.0);
        throw new IllegalArgumentException("no zero for " + type.getSimpleName());
    }

    public static <E extends Enum<E>> E nth(Class<E> type, int n) {
        E[] all = type.getEnumConstants();
        return n >= 0 && n < all.length ? all[n] : null;
    }

    public static boolean checked(Class<? extends Exception> type) {
        return !RuntimeException.class.isAssignableFrom(type);
    }

    public static int depth(Class<? super Integer> type) {
        if (type.isInterface() || type.isPrimitive()) return -1;
        int n = 0;
        for (Class<?> c = type; c != Object.class; c = c.getSuperclass()) n++;
        return n;
    }
}
