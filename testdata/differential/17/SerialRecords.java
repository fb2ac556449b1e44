import java.io.*;

/** The JDK reads a record back through method handles. */
public class SerialRecords {
    record Point(int x, double y, String name) implements Serializable {}

    public static Object roundTrip() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(new Point(1, 2.5, "a")); }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
