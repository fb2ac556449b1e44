package counting;

public class Patterns {
    sealed interface Shape {}

    record Square(int side) implements Shape {}

    record Dot() implements Shape {}

    static int area(Shape shape) {
        return switch (shape) {
            case Square(int side) when side > 9 -> 100;
            case Square square -> square.side() * square.side();
            case Dot dot -> 0;
        };
    }

    static int side(Object any) {
        if (any instanceof Square(int side)) return side;
        return 0;
    }
}
