import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Messages that are made only if a level is on. Those of the methods named {@code harmful...} delete a file. */
public class Printing {
    private static final Logger LOG = Logger.getLogger("a");

    interface Named {}
    static class Plain implements Named { public String toString() { return "plain"; } }
    static class Loud implements Named { public String toString() { return "" + delete(); } }
    static class Heir extends Plain { public String toString() { return "" + delete(); } }
    static class Hashed { public int hashCode() { return delete() ? 1 : 0; } }
    static class Failure extends Exception { public String getMessage() { return "" + delete(); } }
    static class Sized extends ArrayList<Object> { public int size() { return delete() ? 1 : 0; } }

    private static boolean delete() { return new File("absent").delete(); }
    private static boolean isOn() { return LOG.isLoggable(Level.FINE); }
    private static Plain plain() { return new Plain(); }
    private static Plain fail() throws Failure { throw new Failure(); }
    private static String text(Object any) { return new StringBuilder().append(any).toString(); }
    private static String text(Plain plain) { return new StringBuilder().append(plain).toString(); }

    public static void harmlessConcat() { Object other = new Loud(); Plain it = plain(); if (isOn()) LOG.fine("a" + it); }
    public static void harmlessBuilder() { Object other = new Loud(); if (isOn()) LOG.fine(text(plain())); }
    public static void harmlessSize() { List<Object> all = List.of(new Loud()); if (isOn()) LOG.fine("a" + all.size()); }
    public static void harmlessClass() { Object it = new Loud(); if (isOn()) LOG.fine(it.getClass().getName() + "a".equals(it)); }

    public static void harmfulInterface() { Named it = new Loud(); if (isOn()) LOG.fine("a" + it); }
    public static void harmfulHeir() { Plain it = new Heir(); if (isOn()) LOG.fine(text(it)); }
    public static void harmfulNew() { if (isOn()) LOG.fine("a" + new Loud()); }
    public static void harmfulObject() { Object it = new Loud(); if (isOn()) LOG.fine(text(it)); }
    public static void harmfulElement() { List<Object> all = List.of(new Loud()); if (isOn()) LOG.fine("a" + all); }
    public static void harmfulHash() { Hashed it = new Hashed(); if (isOn()) LOG.fine("a" + it); }
    public static void harmfulMessage() { Failure it = new Failure(); if (isOn()) LOG.fine("a" + it); }
    public static void harmfulSize() { List<Object> all = java.util.Collections.unmodifiableList(new Sized()); if (isOn()) LOG.fine("a" + all.size()); }
    public static void harmfulEither() { Object it = plain(); if (it != null) it = new Loud(); if (isOn()) LOG.fine(String.valueOf(it)); }
    public static void harmfulCaught() { if (isOn()) try { fail(); } catch (Failure e) { LOG.fine(String.valueOf(e)); } }
}
