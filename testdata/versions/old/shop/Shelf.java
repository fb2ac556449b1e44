package shop;

import java.math.BigDecimal;
import java.util.List;

/** Only the kind of list changes, and whether equal numbers are one object. */
public class Shelf {
    public static List<Integer> rows() {
        return java.util.stream.Stream.of(1, 2, 3).toList();
    }

    public static BigDecimal price(BigDecimal net) {
        return net.signum() < 0 ? BigDecimal.ZERO : net;
    }
}
