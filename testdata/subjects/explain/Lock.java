package explain;

/** Opens only after forty turns that no search would guess. */
public final class Lock {
    private static final int TURNS = 40;

    private long secret = 1;
    private int turns;
    private int stock = 500;

    /** The next digit of the combination depends on all before it. */
    static int digit(long secret) {
        return Long.toString(secret, 7).hashCode();
    }

    public void turn(int digit) {
        boolean isRight = digit == digit(secret);
        turns = isRight ? turns + 1 : 0;
        secret = isRight ? secret * 31 + digit : 1;
    }

    long secret() {
        return secret;
    }

    public int take(int amount) {
        if (turns < TURNS) {
            throw new IllegalStateException("locked");
        }
        if (amount > stock) {
            return 0;
        }
        stock -= amount;
        return amount;
    }
}
