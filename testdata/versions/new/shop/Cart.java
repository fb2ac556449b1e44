package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** Its members are in another order, express costs more, and it can no longer be cleared. */
public class Cart {
    public int limit = 2;
    private final List<String> contents = new ArrayList<>();

    public static int fee(boolean isExpress) {
        return isExpress ? 12 : 4;
    }

    public List<String> getItems() {
        return contents;
    }

    public int total(IntSupplier price, int[] extras) {
        return extras.length == 0 ? 0 : extras[0] + price.getAsInt();
    }

    public Status add(String item) {
        if (contents.size() < limit) {
            contents.add(item);
            return Status.OPEN;
        }
        throw new IllegalStateException("full");
    }

    public enum Status { OPEN, EMPTY }
}
