package shop;

import java.math.BigDecimal;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;

@Service
public class Pricing {
    @Value("${shop.bulk:10}") private int bulk;

    public BigDecimal total(Customer customer, Product product, int quantity) {
        int percent = switch (customer.getTier()) {
            case BASIC -> 100;
            case SILVER -> 95;
            case GOLD -> 90;
        };
        if (quantity >= bulk) {
            percent -= 5;
        }
        return product.getPrice().multiply(BigDecimal.valueOf((long) quantity * percent, 2));
    }
}
