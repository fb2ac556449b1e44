package compiling;

/** Inner classes of a generic class. */
public class Inner<T> {
    private T value;

    public void set(T value) {
        this.value = value;
    }

    public class Cursor {
        public boolean holds(T other) {
            return other == null ? false : other.equals(value);
        }

        public class Deep {
            public int sign(int number) {
                return number < 0 ? -1 : 1;
            }
        }
    }

    public class Pair<U extends Number> {
        private final U second;

        public Pair(U second) {
            this.second = second;
        }

        public boolean isComplete() {
            return second != null;
        }
    }

    public static class Nested<V> {
        public boolean isNull(V value) {
            return value == null;
        }
    }

    public int count(Cursor cursor) {
        return cursor == null ? 0 : 1;
    }
}
