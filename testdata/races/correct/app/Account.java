package app;

import java.util.concurrent.atomic.AtomicLong;

/** A balance in cents. */
public final class Account {
    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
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
        Account first = number < other.number ? this : other;
        Account second = first == this ? other : this;
        synchronized (first) {
            synchronized (second) {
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
