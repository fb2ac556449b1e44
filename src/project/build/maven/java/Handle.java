package suitesmith.maven;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** One of Maven's objects, or null. It is used by reflection, so that compiling needs none of Maven's jars. */
final class Handle {
    final Object value;

    Handle(Object value) {
        this.value = value;
    }

    /** The receiver of a class's static methods. */
    static Handle type(String name) {
        try {
            return new Handle(Class.forName(name));
        } catch (ClassNotFoundException problem) {
            throw new IllegalStateException(problem);
        }
    }

    static Handle create(String name) {
        try {
            return new Handle(((Class<?>) type(name).value).getConstructor().newInstance());
        } catch (ReflectiveOperationException problem) {
            throw new IllegalStateException(problem);
        }
    }

    /** On null, the result is null. */
    Handle call(String name, Object... arguments) {
        if (value == null) {
            return this;
        }
        Object[] plain = Arrays.stream(arguments).map(it -> it instanceof Handle ? ((Handle) it).value : it).toArray();
        Class<?> type = value instanceof Class ? (Class<?>) value : value.getClass();
        Method method = Arrays.stream(type.getMethods())
                .filter(it -> it.getName().equals(name) && takes(it.getParameterTypes(), plain))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(type.getName() + " has no method " + name));
        try {
            method.setAccessible(true);
            return new Handle(method.invoke(value, plain));
        } catch (InvocationTargetException problem) {
            throw new IllegalStateException(problem.getCause());
        } catch (IllegalAccessException problem) {
            throw new IllegalStateException(problem);
        }
    }

    Handle get(String property) {
        return call("get" + property);
    }

    List<Handle> list(String property) {
        return get(property).elements();
    }

    List<Handle> elements() {
        List<Handle> elements = new ArrayList<>();
        if (value != null) {
            Collection<?> all = value instanceof Object[] ? Arrays.asList((Object[]) value) : (Collection<?>) value;
            all.forEach(it -> elements.add(new Handle(it)));
        }
        return elements;
    }

    boolean exists() {
        return value != null;
    }

    /** Empty for null. */
    String text() {
        return value == null ? "" : value.toString();
    }

    private static boolean takes(Class<?>[] types, Object[] arguments) {
        return types.length == arguments.length
                && IntStream.range(0, types.length)
                        .allMatch(at -> arguments[at] == null || types[at].isInstance(arguments[at]));
    }
}
