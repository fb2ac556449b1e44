package chains;

import java.util.function.IntUnaryOperator;

/** Two methods share a helper with eight paths. Another helper runs only through a stored lambda. */
public class Grades {
    private final IntUnaryOperator scale = points -> curve(points);

    public static int mark(int points) { return band(points) + 1; }

    public static int bonus(int points) { return 10 * band(points); }

    public int scaled(int points) { return scale.applyAsInt(points); }

    private static int curve(int points) { return points / 2; }

    private static int band(int points) {
        int band = 0;
        while (band < 7 && points > 10 * band) band++;
        return band;
    }
}
