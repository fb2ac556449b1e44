package app;

import java.util.concurrent.locks.ReentrantLock;

/** Stock of one article and the reservations against it. */
public final class Warehouse {
    private final ReentrantLock stockLock = new ReentrantLock();
    private final ReentrantLock orderLock = new ReentrantLock();
    private int stock;
    private volatile int reserved;

    public int restock() {
        stockLock.lock();
        try {
            return ++stock;
        } finally {
            stockLock.unlock();
        }
    }

    public boolean reserve() {
        stockLock.lock();
        orderLock.lock();
        try {
            if (stock == 0) {
                return false;
            }
            stock--;
            reserved++;
            return true;
        } finally {
            orderLock.unlock();
            stockLock.unlock();
        }
    }

    public boolean cancel() {
        orderLock.lock();
        stockLock.lock();
        try {
            if (reserved == 0) {
                return false;
            }
            reserved--;
            stock++;
            return true;
        } finally {
            stockLock.unlock();
            orderLock.unlock();
        }
    }

    public int reserved() {
        return reserved;
    }
}
