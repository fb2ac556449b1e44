package app;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Numbers names in the order they are first seen. */
public final class SymbolTable {
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final List<String> names = new ArrayList<>();

    public int intern(String name) {
        lock.readLock().lock();
        try {
            int index = names.indexOf(name);
            if (index < 0) {
                index = names.size();
                names.add(name);
            }
            return index;
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Returns null for an unknown number. */
    public String nameOf(int index) {
        lock.readLock().lock();
        try {
            return index >= 0 && index < names.size() ? names.get(index) : null;
        } finally {
            lock.readLock().unlock();
        }
    }

    public void clear() {
        lock.writeLock().lock();
        try {
            names.clear();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
