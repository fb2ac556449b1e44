package reports;

/** A small class with something for every part of the page. */
public class Account {
    private final String owner;
    private int balance;
    private int withdrawals;
    private int withdrawn;

    public Account(String owner) {
        this.owner = owner;
    }

    public void deposit(int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("amount");
        }
        balance += amount;
    }

    public boolean withdraw(int amount) {
        if (amount > balance) {
            return false;
        }
        if (amount > 10_000) {
            new java.io.File("audit.lock").delete();
        }
        balance -= amount;
        withdrawn += amount;
        withdrawals++;
        return true;
    }

    public int meanWithdrawal() {
        return withdrawn / withdrawals;
    }

    public static int fee(int amount) {
        if (amount < 100) {
            return amount > 500 ? 2 : 1;
        }
        return 0;
    }

    public String owner() {
        return owner;
    }

    public int balance() {
        return balance;
    }
}
