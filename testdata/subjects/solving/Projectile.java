package solving;

/** Conditions on {@code sqrt} and {@code sin}. */
public final class Projectile {
    private static final double GRAVITY = 9.81;
    private static final double TARGET_METRES = 137.5;

    private Projectile() {}

    /** Fires a mass of one kilogram over level ground. */
    public static String fire(double joules, double radians) {
        double speed = Math.sqrt(2 * joules);
        if (!(speed > 40 && speed < 41)) {
            return "misfire";
        }
        double range = speed * speed * Math.sin(2 * radians) / GRAVITY;
        if (Math.abs(range - TARGET_METRES) < 0.01) {
            return "hit";
        }
        return range < TARGET_METRES ? "short" : "long";
    }
}
