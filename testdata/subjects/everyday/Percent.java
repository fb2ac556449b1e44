package everyday;

public class Percent extends Number {
    private static final long serialVersionUID = 1;
    private final int points;

    public Percent(int points) { this.points = points; }

    @Override public int intValue() { return points / 100; }
    @Override public long longValue() { return intValue(); }
    @Override public float floatValue() { return points / 100f; }
    @Override public double doubleValue() { return points / 100.0; }
}
