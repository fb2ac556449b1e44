import java.util.*;

/** Results that Java leaves open. */
public class Open {
    public static Object identityHash() { return new Object().hashCode(); }
    public static Object enumHash() { return Thread.State.NEW.hashCode(); }
    public static Object setOrder() { return Set.of(1, 2, 3, 4, 5, 6, 7); }
    public static Object lineSeparator() { return String.format("%n").length(); }
    public static Object charset() { return "\u00e9".getBytes().length; }
    public static Object message() {
        try {
            return (String) (Object) 1;
        } catch (ClassCastException e) {
            return e.getMessage();
        }
    }
    public static Object compressedLength() {
        var deflater = new java.util.zip.Deflater();
        deflater.finish();
        return deflater.deflate(new byte[64]);
    }
    public static Object serialisedLength() throws Exception {
        var bytes = new java.io.ByteArrayOutputStream();
        new java.io.ObjectOutputStream(bytes).writeObject("text");
        return bytes.size();
    }
}
