package arrays;

/** Loads and stores at indices that are inputs. */
public final class Indices {
    private static final int[] SCRAMBLED = new int[200];

    static {
        for (int i = 0; i < SCRAMBLED.length; i++) {
            SCRAMBLED[i] = i * i * 7919 % 10_007;
        }
    }

    private Indices() {}

    public static int table(int index) {
        return SCRAMBLED[index - 1000] == SCRAMBLED[SCRAMBLED.length * 7 / 9] ? 1 : 0;
    }

    public static int twoLookups(int i, int j) {
        return SCRAMBLED[i] + SCRAMBLED[j] == SCRAMBLED[SCRAMBLED.length / 3] + SCRAMBLED[SCRAMBLED.length - 9] ? 1 : 0;
    }

    public static int load(int[] values, int index) {
        return index > 2 && values[index] - values[index - 2] == 5003 && values[index] * 3 == 3003 ? 1 : 0;
    }

    public static int indirect(int[] next) {
        return next[0] > 1 && next[next[0]] * 5 == 61_725 ? 1 : 0;
    }

    public static int store(int i, int j, int value) {
        int[] slots = new int[24];
        slots[i + 100] = value;
        slots[j - 100] += 1000;
        return slots[17] == 5321 && value * 2 != 10_642 ? 1 : 0;
    }
}
