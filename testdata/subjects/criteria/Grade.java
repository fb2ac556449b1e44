package criteria;

public class Grade {
    public static int of(int points) {
        if (points < 0) {
            throw new IllegalArgumentException("negative");
        }
        if (points > 90 && Math.min(points, 100) < 50) {
            return -1;
        }
        return points / 10;
    }
}
