package judge;

/** Six branches: four here, and two in the nested class. */
class Sign {
    static int of(int value) {
        if (value < 0) {
            return -1;
        }
        return value == 0 ? 0 : 1;
    }

    static class Parity {
        static boolean isEven(long value) {
            return value % 2 == 0;
        }
    }
}
