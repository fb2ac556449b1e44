package suitesmith.sjvm;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Reads annotations and calls methods by name, so that any release of a test library will do. */
final class Marks {
    private Marks() {}

    /** The annotation with one of these simple names, also if another annotation carries it. */
    static Annotation find(AnnotatedElement element, String... names) {
        List<String> wanted = List.of(names);
        for (Annotation direct : element.getAnnotations()) {
            if (wanted.contains(nameOf(direct))) {
                return direct;
            }
        }
        for (Annotation direct : element.getAnnotations()) {
            if (!direct.annotationType().getName().startsWith("org.junit.")) {
                for (Annotation carried : direct.annotationType().getAnnotations()) {
                    if (wanted.contains(nameOf(carried))) {
                        return carried;
                    }
                }
            }
        }
        return null;
    }

    static boolean has(AnnotatedElement element, String... names) {
        return find(element, names) != null;
    }

    static String nameOf(Annotation annotation) {
        return annotation.annotationType().getSimpleName();
    }

    /** An element of an annotation, or {@code fallback} if this release has none of that name. */
    @SuppressWarnings("unchecked")
    static <T> T element(Annotation annotation, String name, T fallback) throws Throwable {
        for (Method method : annotation.annotationType().getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                return (T) invoke(method, annotation);
            }
        }
        return fallback;
    }

    /** Calls the public method of this name that takes these arguments. */
    static Object call(Object receiver, String name, Object... arguments) throws Throwable {
        return call(receiver.getClass(), receiver, name, arguments);
    }

    static Object callStatic(String owner, String name, Object... arguments) throws Throwable {
        return call(Class.forName(owner), null, name, arguments);
    }

    private static Object call(Class<?> owner, Object receiver, String name, Object[] arguments) throws Throwable {
        for (Method method : owner.getMethods()) {
            if (method.getName().equals(name) && takes(method.getParameterTypes(), arguments)) {
                return invoke(method, receiver, arguments);
            }
        }
        throw new NoSuchMethodException(name);
    }

    static boolean takes(Class<?>[] types, Object[] arguments) {
        boolean fits = types.length == arguments.length;
        for (int i = 0; fits && i < types.length; i++) {
            fits = arguments[i] == null || types[i].isPrimitive() || types[i].isInstance(arguments[i]);
        }
        return fits;
    }

    static Object invoke(Method method, Object receiver, Object... arguments) throws Throwable {
        method.setAccessible(true);
        try {
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    /** The class with its superclasses and their interfaces, the furthest first. */
    static List<Class<?>> lineage(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> next = type; next != null && next != Object.class; next = next.getSuperclass()) {
            all.add(0, next);
            all.addAll(0, List.of(next.getInterfaces()));
        }
        return all;
    }

    /** The methods of a class that none overrides, the inherited ones first. */
    static List<Method> methods(Class<?> type) {
        List<Method> all = new ArrayList<>();
        for (Class<?> owner : lineage(type)) {
            for (Method method : owner.getDeclaredMethods()) {
                if (!method.isSynthetic()) {
                    all.removeIf(it -> it.getName().equals(method.getName())
                            && List.of(it.getParameterTypes()).equals(List.of(method.getParameterTypes())));
                    all.add(method);
                }
            }
        }
        return all;
    }
}
