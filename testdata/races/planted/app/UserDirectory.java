package app;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Maps login names to user ids. */
public final class UserDirectory {
    private final ConcurrentMap<String, Integer> ids = new ConcurrentHashMap<>();

    /** Returns false if the name is taken. */
    public boolean register(String name, int id) {
        if (ids.containsKey(name)) {
            return false;
        }
        ids.put(name, id);
        return true;
    }

    public boolean unregister(String name) {
        return ids.remove(name) != null;
    }

    /** Returns -1 for an unknown name. */
    public int idOf(String name) {
        return ids.getOrDefault(name, -1);
    }
}
