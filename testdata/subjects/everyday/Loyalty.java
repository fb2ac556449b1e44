package everyday;

import java.util.Optional;
import java.util.OptionalInt;

public class Loyalty {
    public interface Members {
        Optional<Member> byId(long id);
        OptionalInt points(long id);
    }
    public record Member(String name, boolean blocked) {}

    private final Members members;

    public Loyalty(Members members) { this.members = members; }

    public Optional<String> reward(long id, Optional<Integer> boost) {
        Member m = members.byId(id).orElseThrow(() -> new IllegalArgumentException("unknown"));
        if (m.blocked()) return Optional.empty();
        OptionalInt points = members.points(id);
        if (points.isEmpty()) return Optional.of("welcome");
        return boost.filter(b -> b > 1).map(b -> b * points.getAsInt() > 1000 ? "gold" : "silver");
    }
}
