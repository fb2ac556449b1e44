package shop;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** It writes its items itself. */
public class Basket implements Serializable {
    private static final long serialVersionUID = 1L;

    private transient List<String> items = new ArrayList<>();

    public void add(String item) {
        items.add(item);
    }

    public List<String> getItems() {
        return items;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeInt(items.size());
        for (String item : items) {
            out.writeObject(item);
        }
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        items = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            items.add((String) in.readObject());
        }
    }
}
