package explain;

import java.util.ArrayList;
import java.util.List;

/** One method for each kind of input, result and bound. */
public final class Shapes {
    public record Point(int x, int y) {}

    private static int calls;
    private final List<Integer> log = new ArrayList<>();

    public static int command(String name, boolean loud) {
        if (name.equals("stop")) {
            return loud ? -2 : -1;
        }
        return name.startsWith("go") ? name.length() : 0;
    }

    public static int at(int[] items, int index) {
        return items[index];
    }

    public static void put(int[] items, int index, int item) {
        items[index + 1] = item;
    }

    public static void exchange(int[] items, int i, int j) {
        int first = items[i];
        items[i] = items[j];
        items[j] = first;
    }

    public static int total(int[] items) {
        int total = 0;
        for (int item : items) {
            total += item;
        }
        return total;
    }

    public static int triangle(int n) {
        int total = 0;
        for (int i = 1; i <= n; i++) {
            total += i;
        }
        return total;
    }

    public static int share(int amount, int people) {
        System.out.println("sharing " + amount + " among " + people);
        calls++;
        return amount / people;
    }

    public static Point mirror(Point point, Integer axis) {
        return axis == null ? point : new Point(2 * axis - point.x(), point.y());
    }

    public static double clamp(double value, double limit) {
        return value > limit ? limit : Math.abs(value);
    }

    public static boolean isHex(char c) {
        return Character.isDigit(c) || (c >= 'a' && c <= 'f');
    }

    public static int digits(int n) {
        return java.util.List.of(n).toString().length();
    }

    public static int spin(int n) {
        while (n == 7) {
            calls = 0;
        }
        return n;
    }

    public int note(int entry) {
        log.add(entry);
        return log.size();
    }
}
