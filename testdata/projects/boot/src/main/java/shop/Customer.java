package shop;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import lombok.Getter;
import lombok.Setter;

@Entity
@Getter
public class Customer {
    public enum Tier { BASIC, SILVER, GOLD }

    @Id @GeneratedValue private Long id;
    @Setter private String email;
    @Setter private Tier tier = Tier.BASIC;
    @Setter private boolean blocked;

    public boolean isNew() {
        return id == null;
    }
}
