import java.lang.reflect.*;
import java.security.*;
import java.util.function.IntUnaryOperator;

/** Each public method recurses through Rust code, and returns how deep it went. */
@SuppressWarnings("removal")
public class Recursion {
    record Link(Object next) {}

    final int depth;

    Recursion(int depth) throws Exception {
        this.depth = depth == 0 ? 0 : 1 + Recursion.class.getDeclaredConstructor(int.class).newInstance(depth - 1).depth;
    }

    public static int constructor(int depth) throws Exception { return new Recursion(depth).depth; }

    public static int method(int depth) throws Exception {
        return depth == 0 ? 0 : 1 + (int) Recursion.class.getMethod("method", int.class).invoke(null, depth - 1);
    }

    static void fail(int depth) throws Exception {
        if (depth == 0) throw new IllegalStateException();
        Recursion.class.getDeclaredMethod("fail", int.class).invoke(null, depth - 1);
    }

    public static int wrappedException(int depth) {
        int wrappers = 0;
        try {
            fail(depth);
        } catch (Exception e) {
            for (Throwable it = e; it instanceof InvocationTargetException; it = it.getCause()) wrappers++;
        }
        return wrappers;
    }

    public static int proxy(int depth) {
        InvocationHandler handler = (self, method, args) ->
                (int) args[0] == 0 ? 0 : 1 + ((IntUnaryOperator) self).applyAsInt((int) args[0] - 1);
        Class<?>[] types = {IntUnaryOperator.class};
        return ((IntUnaryOperator) Proxy.newProxyInstance(null, types, handler)).applyAsInt(depth);
    }

    public static int privileged(int depth) {
        return depth == 0 ? 0 : 1 + AccessController.doPrivileged((PrivilegedAction<Integer>) () -> privileged(depth - 1));
    }

    public static int concatenation(int depth) {
        Object inner = new Object() { public String toString() { return "x".repeat(concatenation(depth - 1)); } };
        return depth == 0 ? 0 : ("x" + inner).length();
    }

    static Object chain(int depth, Object end) {
        for (int i = 0; i < depth; i++) end = new Link(end);
        return end;
    }

    public static int recordEquals(int depth) { return chain(depth, "end").equals(chain(depth, "end")) ? depth : -1; }

    public static int recordHash(int depth) { return chain(depth, depth).hashCode(); }

    public static int recordText(int depth) { return chain(depth, "").toString().length() / "Link[next=]".length(); }
}
