public class Counter {
    private int count;

    public int add(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("negative");
        }
        return count += amount;
    }
}
