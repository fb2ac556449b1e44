package compiling;

import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Bounded and recursive type variables, and wildcards. */
public class Bounds<T extends Comparable<? super T>> {
    public abstract static class Self<S extends Self<S>> {}

    public static class Leaf extends Self<Leaf> {}

    public T larger(T first, T second) {
        return first.compareTo(second) > 0 ? first : second;
    }

    public static <N extends Number & Comparable<N> & Serializable> boolean isZero(N number) {
        return number.intValue() == 0;
    }

    public static <S extends Self<S>> boolean isPresent(S self) {
        return self != null;
    }

    public static <A, B extends A> A either(A first, B second) {
        return first == null ? second : first;
    }

    public boolean isEmpty(Collection<? extends T> source) {
        return source.size() == 0;
    }

    public boolean hasSink(List<? super T> sink, Comparator<? super T> order) {
        return sink != null && order != null;
    }

    public static <E> boolean isKnown(Class<? extends E> type, Map<String, ? extends List<E>> known) {
        return type != null && known != null;
    }

    public static boolean isError(Class<? extends Throwable> type) {
        return type != null;
    }

    public static <E> E nothing(boolean fail) {
        if (fail) {
            throw new IllegalArgumentException();
        }
        return null;
    }

    public static <X extends Throwable> void raise(Supplier<X> failure) throws X {
        if (failure != null) {
            throw failure.get();
        }
    }

    public static <E> E[] same(E[] values) {
        return values.length == 0 ? null : values;
    }
}
