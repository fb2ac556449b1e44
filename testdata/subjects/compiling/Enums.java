package compiling;

/** A private enum, and constants with bodies. */
public class Enums {
    private enum Mode { ON, OFF }

    public enum Operator {
        HALF {
            @Override
            public int apply(int value) {
                return value < 0 ? 0 : value / 2;
            }
        },
        NEGATE {
            @Override
            public int apply(int value) {
                return -value;
            }
        };

        public abstract int apply(int value);
    }

    public Mode mode(boolean on) {
        return on ? Mode.ON : Mode.OFF;
    }

    public Operator other(Operator operator) {
        return operator == Operator.HALF ? Operator.NEGATE : Operator.HALF;
    }

    public Class<?> typeOf(Operator operator) {
        return operator == null ? null : operator.getClass();
    }

    public static <E extends Enum<E>> boolean isFirst(E constant) {
        return constant.ordinal() == 0;
    }
}
