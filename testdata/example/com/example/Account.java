package com.example;

/** A bank account that cannot be overdrawn. */
public class Account {
    private int balance;
    private boolean frozen;

    public Account(int openingBalance) {
        if (openingBalance < 0) {
            throw new IllegalArgumentException("the opening balance is negative");
        }
        balance = openingBalance;
    }

    public void deposit(int amount) {
        requirePositive(amount);
        balance = Math.addExact(balance, amount);
    }

    public void withdraw(int amount) {
        requirePositive(amount);
        if (frozen) {
            throw new IllegalStateException("the account is frozen");
        }
        if (amount > balance) {
            throw new IllegalStateException("the amount exceeds the balance");
        }
        balance -= amount;
    }

    public void transferTo(Account payee, int amount) {
        if (payee == this) {
            throw new IllegalArgumentException("an account cannot pay itself");
        }
        withdraw(amount);
        payee.deposit(amount);
    }

    public void freeze() {
        frozen = true;
    }

    public boolean isFrozen() {
        return frozen;
    }

    public int balance() {
        return balance;
    }

    private static void requirePositive(int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("the amount is not positive");
        }
    }
}
