import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

/** Method handles, and the stack walker. */
public class Handles {
    interface Attempt { Object run() throws Throwable; }
    interface Greeter { default String greet() { return "default"; } }
    static class Base { String name() { return "base"; } }
    static class Box extends Base implements Greeter {
        static int made;
        final int fixed = 1;
        long size;
        Box(long size) { this.size = size; }
        @Override String name() { return "box"; }
        @Override public String greet() { return "own"; }
        static Lookup own() { return lookup(); }
    }

    private static final MethodHandle JOIN = find("join", String.class, String.class, int.class);
    private static String join(String text, int number) { return text + number; }
    private static String all(String first, int... rest) { return first + Arrays.toString(rest); }
    private static boolean isShort(String text) { return text.length() < 2; }
    private static String fail(String text, int number) { throw new IllegalStateException(text); }
    private static String recover(RuntimeException thrown, String text) { return "caught " + thrown.getMessage() + text; }

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup().findStatic(Handles.class, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Object> tried(Attempt... attempts) {
        List<Object> out = new ArrayList<>();
        for (Attempt attempt : attempts) {
            try { out.add(attempt.run()); } catch (Throwable e) { out.add(e.getClass().getSimpleName()); }
        }
        return out;
    }

    public static Object calls() {
        MethodHandle all = find("all", String.class, String.class, int[].class);
        return tried(
            () -> (String) JOIN.invokeExact("a", 1),
            () -> JOIN.invokeExact("a", 1),
            () -> JOIN.invoke("a", (byte) 2),
            () -> JOIN.invoke((Object) "a", (Object) 'b'),
            () -> JOIN.invoke("a", 2L),
            () -> JOIN.invoke("a", (Object) 2L),
            () -> JOIN.invoke((Object) 1, 2),
            () -> JOIN.invoke("a", (Integer) null),
            () -> JOIN.invoke("a"),
            () -> JOIN.invokeWithArguments("a", 3),
            () -> JOIN.invokeWithArguments(List.of("a", 4)),
            () -> all.invoke("a", 1, 2),
            () -> all.invoke("a"),
            () -> all.invoke("a", new int[] {3}),
            () -> all.invokeWithArguments("a", 4),
            () -> all.asFixedArity().invoke("a", 1),
            () -> all.withVarargs(false).isVarargsCollector(),
            () -> identity(Object[].class).invoke(new Object[0]) != null,
            () -> (double) identity(int.class).invoke(7));
    }

    public static Object types() {
        MethodType type = JOIN.type();
        return List.of(type, type == methodType(String.class, String.class, int.class), type.erase(), type.wrap(),
            type.generic(), type.dropParameterTypes(0, 1), type.toMethodDescriptorString(), type.hasPrimitives());
    }

    public static Object lookups() {
        Box box = new Box(3);
        MethodType text = methodType(String.class);
        return tried(
            () -> lookup().findVirtual(Base.class, "name", text).invoke(box),
            () -> lookup().findVirtual(Base.class, "name", text).invoke((Base) null),
            () -> lookup().findVirtual(Greeter.class, "greet", text).bindTo(box).invoke(),
            () -> Box.own().findSpecial(Base.class, "name", text, Box.class).invoke(box),
            () -> privateLookupIn(Greeter.class, lookup()).unreflectSpecial(Greeter.class.getMethod("greet"), Greeter.class).bindTo(box).invokeWithArguments(),
            () -> lookup().bind(box, "name", text).invoke(),
            () -> publicLookup().findVirtual(String.class, "length", methodType(int.class)).invoke("abc"),
            () -> publicLookup().findVirtual(Base.class, "name", text),
            () -> lookup().findStatic(Base.class, "name", text),
            () -> lookup().findVirtual(Base.class, "absent", text),
            () -> lookup().findGetter(Text.class, "absent", int.class),
            () -> lookup().findSetter(Box.class, "fixed", int.class),
            () -> ((Box) lookup().findConstructor(Box.class, methodType(void.class, long.class)).invoke(5)).size,
            () -> ((Box) lookup().unreflectConstructor(Box.class.getDeclaredConstructor(long.class)).invoke(6)).size,
            () -> lookup().findSetter(Box.class, "size", long.class).invoke(box, 9),
            () -> lookup().unreflectGetter(Box.class.getDeclaredField("size")).invoke(box),
            () -> lookup().findStaticSetter(Box.class, "made", int.class).invoke(2),
            () -> lookup().findStaticGetter(Box.class, "made", int.class).invoke());
    }

    public static Object combinators() throws Exception {
        MethodHandle length = lookup().findVirtual(String.class, "length", methodType(int.class));
        MethodHandle trim = lookup().findVirtual(String.class, "trim", methodType(String.class));
        MethodHandle failing = find("fail", String.class, String.class, int.class);
        MethodHandle swapped = permuteArguments(JOIN, methodType(String.class, int.class, String.class), 1, 0);
        return tried(
            () -> insertArguments(JOIN, 1, 5).invoke("a"),
            () -> insertArguments(JOIN, 0, "b", 6).invoke(),
            () -> JOIN.bindTo(1),
            () -> swapped.bindTo("a"),
            () -> swapped.invoke(1, "a"),
            () -> dropArguments(JOIN, 1, long.class, Object.class).invoke("a", 1L, null, 2),
            () -> filterArguments(JOIN, 0, trim, length).invoke(" a ", "four"),
            () -> filterReturnValue(JOIN, length).invoke("a", 10),
            () -> collectArguments(JOIN, 0, JOIN).invoke("a", 1, 2),
            () -> foldArguments(swapped, length).invoke("abc"),
            () -> guardWithTest(find("isShort", boolean.class, String.class), JOIN, failing).invoke("a", 1),
            () -> guardWithTest(find("isShort", boolean.class, String.class), JOIN, failing).invoke("ab", 1),
            () -> catchException(failing, IllegalStateException.class, find("recover", String.class, RuntimeException.class, String.class)).invoke("a", 1),
            () -> JOIN.asSpreader(Object[].class, 2).invoke(new Object[] {"a", 1}),
            () -> JOIN.asSpreader(int[].class, 1).invoke("a", new int[2]),
            () -> identity(long[].class).asCollector(long[].class, 2).type(),
            () -> JOIN.asType(methodType(void.class, Object.class, Integer.class)).invoke("a", 1),
            () -> JOIN.asType(methodType(int.class, String.class, int.class)),
            () -> constant(long.class, 1).invoke(),
            () -> empty(methodType(double.class, int.class)).invoke(1),
            () -> throwException(int.class, Error.class).invoke(new LinkageError()),
            () -> arrayElementGetter(char[].class).invoke(new char[] {'a'}, 0),
            () -> arrayElementSetter(int[].class).invoke(new int[1], 1, 1),
            () -> arrayLength(int[].class).invoke(new int[3]));
    }

    private static Object callerOf(StackWalker walker) { return walker.getCallerClass(); }

    public static Object caller() {
        return tried(() -> callerOf(StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)), () -> callerOf(StackWalker.getInstance()));
    }

    public static Object walk() {
        return StackWalker.getInstance().walk(frames -> frames.findFirst().map(it -> it.getClassName() + "." + it.getMethodName()));
    }
}
