package app;

/** A balance in cents. */
public final class Account {
    private long balance;

    public Account(long opening) {
        balance = opening;
    }

    public synchronized void deposit(int amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("negative amount");
        }
        balance += amount;
    }

    public synchronized long balance() {
        return balance;
    }

    public boolean transferTo(Account other, int amount) {
        synchronized (this) {
            synchronized (other) {
                if (amount < 0 || amount > balance) {
                    return false;
                }
                balance -= amount;
                other.balance += amount;
                return true;
            }
        }
    }
}
