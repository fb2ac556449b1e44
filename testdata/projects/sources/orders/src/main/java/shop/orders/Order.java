package shop.orders;

import org.apache.commons.lang3.BooleanUtils;
import shop.pricing.Discount;

/** Needs both a sibling module and a library. */
public class Order {
    private final int items;

    public Order(int items) {
        this.items = items;
    }

    public String discounted() {
        return BooleanUtils.toStringYesNo(Discount.percentFor(items) > 0);
    }
}
