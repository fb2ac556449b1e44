import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Reflective {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Tag { String value(); long weight() default 3; ElementType[] kinds() default {ElementType.FIELD}; }

    @Tag("box")
    static class Box<T extends Number> extends ArrayList<List<? super T>> {
        @Tag(value = "size", weight = 1) private int size;
        Map<String, T[]> index;
        private Box(int size) { this.size = size; }
        long times(long factor) { return Math.multiplyExact(size, factor); }
    }

    public static Object members() throws Exception {
        Class<?> type = Class.forName("Reflective$Box");
        Object box = type.getDeclaredConstructor(int.class).newInstance((short) 4);
        Field size = type.getDeclaredField("size");
        size.setAccessible(true);
        size.set(box, size.getInt(box) + 1);
        Method times = type.getDeclaredMethod("times", long.class);
        try {
            return times.invoke(box, Long.MAX_VALUE);
        } catch (InvocationTargetException e) {
            return List.of(size, times, times.invoke(box, 2), e.getCause(), String.class.getMethod("length").invoke("abc"),
                    Integer.class.getField("MAX_VALUE").get(null), type.getGenericSuperclass(), type.getPackage().getName(),
                    type.getDeclaredField("index").getGenericType(), type.getTypeParameters()[0].getBounds()[0]);
        }
    }

    public static Object annotations() throws Exception {
        Tag tag = Box.class.getAnnotation(Tag.class);
        return List.of(tag.value(), tag.weight(), tag.kinds()[0], Box.class.getDeclaredField("size").getAnnotation(Tag.class).weight(),
                Box.class.getDeclaredField("index").getAnnotations().length, Reflective.class.isAnnotationPresent(Tag.class));
    }

    public static Object proxies() {
        CharSequence proxy = (CharSequence) Proxy.newProxyInstance(Reflective.class.getClassLoader(), new Class<?>[] {CharSequence.class},
                (self, method, arguments) -> method.invoke("text", arguments));
        return proxy.toString() + proxy.charAt(1) + proxy.length() + Proxy.isProxyClass(proxy.getClass());
    }

    public static Object missingClass() {
        try {
            return Class.forName("no.Such");
        } catch (ClassNotFoundException e) {
            return e;
        }
    }
}
