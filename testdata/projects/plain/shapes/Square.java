package shapes;

public class Square {
    public static boolean isLarge(int side) {
        return side > Limits.side();
    }

    public static class Corner {
        public static int clamp(int angle) {
            return angle > 90 ? 90 : angle;
        }
    }
}
