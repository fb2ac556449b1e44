import java.util.*;
import java.util.stream.*;

public class Prologues {
    static class Base { final String seen = toString(); }

    static class Early extends Base {
        final int value;
        Early(int value) { this.value = value * 2; super(); }
        @Override public String toString() { return "early" + value; }
    }

    public static Object fieldsBeforeSuper() { return new Early(2).seen; }
    public static Object gatherers() { return Stream.of(1, 2, 3).gather(Gatherers.windowFixed(2)).map(_ -> 1).toList(); }
}
