import java.util.*;

public class Patterns {
    sealed interface Token permits Sign, Pair {}
    enum Sign implements Token { PLUS, MINUS }
    record Pair(Object left, Object right) implements Token {}

    static String describe(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer number -> switch (number) { case 1 -> "one"; case Integer i when i > 5 -> "many"; default -> "few"; };
            case String text -> switch (text) { case "a" -> "letter"; case String other -> other; };
            case Pair(Integer left, var right) when left > 0 -> "pair of " + describe(right);
            case Token token -> switch (token) {
                case Sign.PLUS -> "plus";
                case Sign sign -> switch (sign) { case PLUS -> "never"; case Sign other -> other.name(); };
                case Pair pair -> pair.toString();
            };
            default -> "other";
        };
    }

    public static Object switches() {
        return Arrays.asList(null, 1, 3, 9, "a", "b", new Pair(1, Sign.PLUS), new Pair(0, 0), Sign.MINUS, 1.0)
                .stream().map(Patterns::describe).toList().reversed();
    }
}
