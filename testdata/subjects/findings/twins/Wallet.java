package findings.twins;

/** Its first asserts are preconditions, and its last is an invariant. */
public class Wallet {
    private final int[] history = new int[1];
    private int balance;

    public Wallet(int balance) {
        assert balance >= 0;
        this.balance = balance;
    }

    public void pay(int amount) {
        assert amount > 0;
        if (amount + 2L > balance) {
            throw new IllegalStateException("not enough money");
        }
        history[0] = amount;
        balance -= amount + 2;
        assert balance >= 0;
    }
}
