package shared;

/** Two of its tests at once would race. */
public class Sum {
    private static int total;

    private static int run(int step) {
        total = 0;
        for (int i = 0; i < 20000; i++) {
            total += step;
        }
        return total;
    }

    public static int by1() {
        return run(1);
    }

    public static int by2() {
        return run(2);
    }

    public static int by3() {
        return run(3);
    }

    public static int by4() {
        return run(4);
    }
}
