package everyday;

import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Year;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import org.xml.sax.InputSource;

/** Takes and returns types of the JDK that have no recipe. */
public class Parts {
    public static boolean mirrors(AffineTransform transform) { return transform.getScaleX() < 0; }

    public static boolean isLeft(Point2D point) { return point.getX() < 0; }

    public static boolean isDeadlock(SQLException failure) { return failure.getErrorCode() == 1213; }

    public static boolean isQualified(QName name) { return !name.getNamespaceURI().isEmpty(); }

    public static boolean isNamed(InputSource source) { return source.getSystemId() != null; }

    public static boolean isModern(Year year) { return year.getValue() > 1500; }

    public static boolean isExact(Timestamp time) { return time.getNanos() == 0; }

    public static String toss(Random random) { return random.nextBoolean() ? "heads" : "tails"; }

    public static IntPredicate above(int limit) { return value -> value > limit; }

    public static Stream<Integer> collatz(int start) {
        return Stream.iterate(start, n -> n % 2 == 0 ? n / 2 : 3 * n + 1);
    }

    public static CompletableFuture<String> sign(CompletableFuture<Integer> number) {
        return number.thenApply(n -> n < 0 ? "minus" : "plus");
    }
}
