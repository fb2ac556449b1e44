package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.time.LocalDate;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.Setter;

@Entity
@Getter
@Builder
@NoArgsConstructor
@AllArgsConstructor
public class Purchase {
    public enum State { OPEN, SHIPPED, CANCELLED }

    @Id @GeneratedValue private Long id;
    @ManyToOne private Customer customer;
    private BigDecimal total;
    private LocalDate placed;
    @Setter private State state;
}
