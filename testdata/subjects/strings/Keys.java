package strings;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keys of hash tables and of switches. No literal is itself an answer. */
public final class Keys {
    private Keys() {}

    private static Map<String, Integer> filled(Map<String, Integer> map) {
        for (int i = 1; i < 4; i++) {
            map.put("item" + i * 37, i);
        }
        return map;
    }

    public static int hashMap(String key) {
        return filled(new HashMap<>()).getOrDefault(key, 0) == 2 ? 1 : 0;
    }

    public static int linked(String key) {
        return filled(new LinkedHashMap<>()).remove(key) != null ? 1 : 0;
    }

    public static int concurrent(String key) {
        return filled(new ConcurrentHashMap<>()).containsKey(key) ? 1 : 0;
    }

    public static int hashtable(String key) {
        return filled(new Hashtable<>()).get(key) != null ? 1 : 0;
    }

    public static int boxed(long key) {
        Set<Long> keys = new HashSet<>();
        for (long i = 1; i < 4; i++) {
            keys.add(i * 987_654_321_987L);
        }
        return keys.contains(key + 1234) ? 1 : 0;
    }

    public static int symbolicKeysPresent(String key) {
        Set<String> keys = new HashSet<>();
        keys.add(key);
        return keys.contains("item" + keys.size() * 37) ? 1 : 0;
    }

    public static int command(String line) {
        switch (line.substring(2)) {
            case "start":
                return 1;
            case "shutdown":
                return 2;
            case "Aa":
                return 3;
            case "BB": // Has the hash of "Aa".
                return 4;
            default:
                return 0;
        }
    }
}
