package shop;

public class Tidy {
    private int best;

    public int sum(int[] values) {
        int sum = 0;
        for (int value : values) {
            sum += weight(value);
        }
        return sum;
    }

    private static int weight(int value) {
        return value <= 0 ? 0 : value << 1;
    }

    public boolean offer(int score) {
        if (best >= score) {
            return false;
        }
        best = score;
        return true;
    }
}
