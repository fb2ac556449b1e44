import java.util.function.IntSupplier;

/** Effects that hide behind other calls. */
class Calls {
    private static final int LIMIT = Integer.parseInt("3");
    private static int total;

    private int even;
    private int odd;
    private int seed;
    private final IntSupplier source = () -> seed;

    interface Shape {
        int area();
    }

    static class Square implements Shape {
        int side;

        public int area() {
            return side * side;
        }
    }

    static class Rectangle extends Square {
        int height;

        @Override
        public int area() {
            return side * height;
        }
    }

    static int measure(Shape shape) {
        return shape.area();
    }

    static int measureSquare() {
        Square square = new Square();
        square.side = 2;
        return measure(square);
    }

    void ping(int n) {
        even++;
        if (n > 0) {
            pong(n - 1);
        }
    }

    void pong(int n) {
        odd = n;
        ping(n);
    }

    int draw() {
        return source.getAsInt();
    }

    static void count() {
        total += LIMIT;
    }

    private int secret() {
        return odd;
    }
}
