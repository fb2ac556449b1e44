package shop;

import jakarta.annotation.PostConstruct;
import java.util.Set;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

@Component
public class Holidays {
    @Value("${shop.closes-on-sundays}") private boolean closesOnSundays;
    private Set<Integer> closed;

    @PostConstruct
    private void load() {
        closed = closesOnSundays ? Set.of(7) : Set.of();
    }

    public String sign(int day) {
        return closed.contains(day) ? "closed" : "open";
    }
}
