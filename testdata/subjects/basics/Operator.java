package basics;

public enum Operator {
    PLUS('+') {
        @Override
        public int apply(int left, int right) {
            return left + right;
        }
    },
    TIMES('*') {
        @Override
        public int apply(int left, int right) {
            return left * right;
        }
    },
    DIVIDE('/') {
        @Override
        public int apply(int left, int right) {
            if (right == 0) {
                throw new ArithmeticException("cannot divide by zero");
            }
            return left / right;
        }
    };

    private final char symbol;

    Operator(char symbol) {
        this.symbol = symbol;
    }

    public static Operator of(char symbol) {
        for (Operator operator : values()) {
            if (operator.symbol == symbol) {
                return operator;
            }
        }
        throw new IllegalArgumentException("no such operator: " + symbol);
    }

    public abstract int apply(int left, int right);

    public boolean bindsTighterThan(Operator other) {
        return this != PLUS && other == PLUS;
    }
}
