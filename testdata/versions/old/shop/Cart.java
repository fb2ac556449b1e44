package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

public class Cart {
    public enum Status { EMPTY, OPEN }

    private final List<String> items = new ArrayList<>();
    public int limit = 2;

    public Status add(String item) {
        if (items.size() >= limit) {
            throw new IllegalStateException("full");
        }
        items.add(item);
        return Status.OPEN;
    }

    public int total(IntSupplier price, int[] extras) {
        return extras.length > 0 ? price.getAsInt() + extras[0] : 0;
    }

    public List<String> getItems() {
        return items;
    }

    public static int fee(boolean isExpress) {
        return isExpress ? 9 : 4;
    }

    public void clear() {
        items.clear();
    }
}
