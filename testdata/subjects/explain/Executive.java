package explain;

/**
 * Watches a rocket's ascent: checks 27 flight rules, and picks the best abort that both a broken
 * rule and the phase of the flight allow.
 */
public final class Executive {
    /** From the best to the last resort. */
    public enum Abort {
        TO_ORBIT,
        ONCE_AROUND,
        DOWNRANGE,
        RETURN,
        SEPARATE,
        HIGH_ESCAPE,
        LOW_ESCAPE,
        NONE
    }

    private static final int ORBIT = 1;
    private static final int AROUND = 2;
    private static final int DOWN = 4;
    private static final int BACK = 8;
    private static final int SEPARATE = 16;
    private static final int HIGH = 32;
    private static final int LOW = 64;
    private static final int ESCAPE = SEPARATE | HIGH | LOW;
    private static final int GLIDE = DOWN | BACK | ESCAPE;
    private static final int ANY = ORBIT | AROUND | GLIDE;

    /** A bit for each rule that the last readings broke. */
    private int broken;
    private int allowed;

    public int broken() {
        return broken;
    }

    private void breaks(int rule, int remedies) {
        broken |= 1 << rule;
        allowed |= remedies;
    }

    public Abort decide(
            int altitude, int speed, int seconds, int chamberPressure, int pumpSpeed,
            int injectorPressure, int turbineHeat, int fuel, int oxidiser, int helium,
            double rollRate, double pitchRate, double yawRate, double attackAngle, double sideslip,
            double load, double dynamicPressure, double drift, int cabinPressure, int cabinHeat,
            int oxygen, int voltage, int current, int gimbal, int vibration, long linkAge, int gyros) {
        broken = 0;
        allowed = 0;
        if (altitude < 2_000 && seconds > 45) breaks(0, ESCAPE);
        if (speed > 26_500) breaks(1, ANY);
        if (seconds > 540 && speed < 24_000) breaks(2, AROUND | GLIDE);
        if (chamberPressure > 3_150) breaks(3, ESCAPE);
        if (pumpSpeed > 36_200) breaks(4, GLIDE);
        if (injectorPressure - chamberPressure > 1_100) breaks(5, GLIDE);
        if (turbineHeat > 1_760) breaks(6, ANY);
        if (fuel < 100 && seconds > 30) breaks(7, AROUND | GLIDE);
        if (oxidiser > 6 * fuel + 900) breaks(8, GLIDE);
        if (helium > 4_700) breaks(9, ANY);
        if (Math.abs(rollRate) > 12.5) breaks(10, ESCAPE);
        if (Math.abs(pitchRate) > 7.25) breaks(11, ESCAPE);
        if (Math.abs(yawRate) > 6.5) breaks(12, ESCAPE);
        if (attackAngle > 9.0 && dynamicPressure > 300.0) breaks(13, BACK | ESCAPE);
        if (sideslip > 4.0 || sideslip < -4.0) breaks(14, BACK | ESCAPE);
        if (load > 4.5) breaks(15, GLIDE);
        if (dynamicPressure > 820.0) breaks(16, ESCAPE);
        if (drift > 1_500.0 + altitude / 10) breaks(17, GLIDE);
        if (cabinPressure > 1_120) breaks(18, AROUND | GLIDE);
        // The planted fault: this rule has no remedy for the phase in which only SEPARATE works.
        if (cabinHeat > 48) breaks(19, ANY & ~SEPARATE);
        if (oxygen > 310) breaks(20, ANY);
        if (voltage > 34) breaks(21, ANY);
        if (current > 90 && voltage < 24) breaks(22, GLIDE);
        if (gimbal > 85 || gimbal < -85) breaks(23, ESCAPE);
        if (vibration > 640) breaks(24, GLIDE);
        if (linkAge > 20_000L) breaks(25, ANY);
        if ((gyros & 7) == 7) breaks(26, ESCAPE);
        return best(allowed & possible(altitude, speed));
    }

    private static int possible(int altitude, int speed) {
        if (altitude < 25_000) return LOW;
        if (altitude < 150_000) return HIGH;
        if (speed < 5_000) return BACK | SEPARATE;
        if (speed < 5_200) return SEPARATE;
        if (speed < 21_000) return DOWN | SEPARATE;
        if (speed < 24_000) return AROUND | SEPARATE;
        return ORBIT | AROUND | SEPARATE;
    }

    private static Abort best(int choices) {
        if ((choices & ORBIT) != 0) return Abort.TO_ORBIT;
        if ((choices & AROUND) != 0) return Abort.ONCE_AROUND;
        if ((choices & DOWN) != 0) return Abort.DOWNRANGE;
        if ((choices & BACK) != 0) return Abort.RETURN;
        if ((choices & SEPARATE) != 0) return Abort.SEPARATE;
        if ((choices & HIGH) != 0) return Abort.HIGH_ESCAPE;
        if ((choices & LOW) != 0) return Abort.LOW_ESCAPE;
        return Abort.NONE;
    }
}
