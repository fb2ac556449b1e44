package everyday;

import java.io.*;
import java.util.zip.GZIPOutputStream;

public class Packer implements Serializable {
    private int minimum = 4;

    public byte[] pack(byte[] data) throws IOException {
        if (data.length < minimum) return data;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (GZIPOutputStream zip = new GZIPOutputStream(out)) { zip.write(data); }
        return out.size() < data.length ? out.toByteArray() : data;
    }

    public Packer copy(boolean strict) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ObjectOutputStream o = new ObjectOutputStream(out)) { o.writeObject(this); }
        Packer copy = (Packer) new ObjectInputStream(new ByteArrayInputStream(out.toByteArray())).readObject();
        if (strict) copy.minimum = 0;
        return copy;
    }
}
