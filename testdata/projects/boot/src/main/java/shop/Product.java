package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import lombok.Data;

@Entity
@Data
public class Product {
    @Id private String sku;
    private BigDecimal price;
    private int stock;
}
