import java.io.IOException;
import java.security.*;
import java.util.*;
import java.util.function.IntSupplier;

/** Where the JDK's native code calls the user's, and then goes on. */
@SuppressWarnings("removal")
public class Callbacks {
    public static class One implements IntSupplier { public int getAsInt() { return 1; } }
    public static class Two implements IntSupplier { public int getAsInt() { return 2; } }

    public static Object providers() {
        List<Integer> out = new ArrayList<>();
        for (IntSupplier provider : ServiceLoader.load(IntSupplier.class)) out.add(provider.getAsInt());
        return out;
    }

    public static Object privileged() {
        List<Object> out = new ArrayList<>();
        out.add(AccessController.doPrivileged((PrivilegedAction<String>) () -> "returned"));
        for (Exception thrown : List.of(new IOException(), new IllegalStateException())) {
            try {
                AccessController.doPrivileged((PrivilegedExceptionAction<Object>) () -> { throw thrown; });
            } catch (PrivilegedActionException e) {
                out.add("wrapped " + (e.getException() == thrown));
            } catch (RuntimeException e) {
                out.add("plain " + (e == thrown));
            }
        }
        return out;
    }

    public static Object renamedBundle() throws Exception {
        ResourceBundle.Control control = new ResourceBundle.Control() {
            @Override public String toBundleName(String base, Locale locale) { return "messages"; }
        };
        ClassLoader loader = Callbacks.class.getClassLoader();
        return List.of(new TreeSet<>(control.newBundle("other", Locale.ROOT, "java.properties", loader, false).keySet()),
                control.newBundle("other", Locale.ROOT, "java.class", loader, false) == null);
    }

    public static Object concatenation() {
        Object empty = new Object() { public String toString() { return null; } };
        Object failing = new Object() { public String toString() { throw new IllegalStateException(); } };
        String text = "a" + empty + '\u0001' + 2L + "\u0002".length();
        try {
            return text + failing;
        } catch (IllegalStateException e) {
            return text.replace('\u0001', '|');
        }
    }
}
