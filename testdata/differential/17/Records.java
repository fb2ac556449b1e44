import java.util.*;

public class Records {
    sealed interface Shape permits Dot, Line {}
    record Dot() implements Shape {}
    record Line(double length, char mark, String name, long id, boolean bold) implements Shape {}

    public static Object generatedMethods() {
        Line line = new Line(Double.NaN, 'x', null, -1, true);
        return List.of(line, new Dot(), line.hashCode(), line.equals(new Line(Double.NaN, 'x', null, -1, true)),
                line.equals(new Line(0, 'x', null, -1, true)), line.equals(new Dot()));
    }

    public static Object queries() {
        return List.of(Line.class.isRecord(), Arrays.toString(Line.class.getRecordComponents()), Shape.class.isSealed(),
                Arrays.toString(Shape.class.getPermittedSubclasses()), HexFormat.of().toHexDigits(255), "%d".formatted(1));
    }
}
