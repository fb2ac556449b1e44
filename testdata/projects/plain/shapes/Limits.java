package shapes;

public class Limits {
    public static int side() {
        return 100;
    }
}
