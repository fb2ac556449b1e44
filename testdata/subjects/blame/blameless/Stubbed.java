package blame.blameless;

import java.io.IOException;
import java.io.Reader;
import java.util.Objects;
import java.util.function.IntSupplier;

/** Fails only with a collaborator that contradicts itself or its contract. */
public class Stubbed {
    public interface Shape {
        int area();
    }

    public interface Basket {
        boolean isEmpty();

        int size();
    }

    public static final class ByArea implements Comparable<ByArea> {
        private final Shape shape;

        public ByArea(Shape shape) {
            this.shape = Objects.requireNonNull(shape);
        }

        @Override
        public int compareTo(ByArea other) {
            return Integer.compare(shape.area(), other.shape.area());
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof ByArea that && that.shape.area() == shape.area();
        }

        @Override
        public int hashCode() {
            return shape.area();
        }
    }

    public static int share(Basket basket) {
        return basket.isEmpty() ? 0 : 100 / basket.size();
    }

    public static int retry(IntSupplier attempt) {
        int result = attempt.getAsInt();
        return result > 0 ? result : retry(attempt);
    }

    public static int last(Reader reader) throws IOException {
        char[] buffer = new char[4];
        int count = reader.read(buffer);
        return count > 0 ? buffer[count - 1] : -1;
    }
}
