package chains;

/** Two methods with one helper, which has eight paths, and a method without it. */
public class Grades {
    public static int mark(int points) { return band(points) + 1; }

    public static int bonus(int points) { return 10 * band(points); }

    public static int half(int points) { return points / 2; }

    private static int band(int points) {
        int band = 0;
        while (band < 7 && points > 10 * band) band++;
        return band;
    }
}
