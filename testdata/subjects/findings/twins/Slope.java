package findings.twins;

public class Slope {
    public static long perMille(int rise, int from, int to) {
        long run = (long) to - 3L * from - 7919;
        return 1000L * rise / (run | 1);
    }
}
