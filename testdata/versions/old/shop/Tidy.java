package shop;

public class Tidy {
    private int best;

    public int sum(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            if (values[i] > 0) {
                sum += values[i] * 2;
            }
        }
        return sum;
    }

    public boolean offer(int score) {
        if (score > best) {
            best = score;
            return true;
        } else {
            return false;
        }
    }
}
