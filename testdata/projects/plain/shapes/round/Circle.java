package shapes.round;

public class Circle {
    public static boolean isPoint(int radius) {
        return radius == 0;
    }

    public static int diameter(int radius) {
        return 2 * radius;
    }
}
