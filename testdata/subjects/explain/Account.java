package explain;

public final class Account {
    public enum State {
        OPEN,
        FROZEN,
        CLOSED
    }

    private final int overdraft;
    private int balance;
    private int withdrawals;
    private State state = State.OPEN;

    public Account(int overdraft) {
        this.overdraft = overdraft;
    }

    public int withdraw(int amount) {
        if (state != State.OPEN) {
            throw new IllegalStateException("the account is " + state);
        }
        if (amount <= 0 || amount > balance + overdraft) {
            throw new IllegalArgumentException("cannot withdraw " + amount);
        }
        balance -= amount;
        withdrawals++;
        return balance;
    }

    public void freeze() {
        state = State.FROZEN;
    }

    public int fee() {
        if (withdrawals >= 3) {
            return 2;
        }
        return 0;
    }

    public static Account funded() {
        Account account = new Account(50);
        account.balance = 100;
        return account;
    }
}
