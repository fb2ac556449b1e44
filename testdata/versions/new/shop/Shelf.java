package shop;

import java.math.BigDecimal;
import java.util.List;

/** Only the kind of list changes, and whether equal numbers are one object. */
public class Shelf {
    public static List<Integer> rows() {
        return java.util.Collections.unmodifiableList(new java.util.ArrayList<>(List.of(1, 2, 3)));
    }

    public static BigDecimal price(BigDecimal net) {
        return net.signum() < 0 ? BigDecimal.ZERO : new BigDecimal(net.unscaledValue(), net.scale());
    }
}
