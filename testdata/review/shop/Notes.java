package shop;

import java.util.HashMap;
import java.util.Map;

public class Notes {
    private final Map<String, String> all = new HashMap<>();

    public String get(String name) {
        return all.get(name);
    }

    public void set(String name, String value) {
        all.put(name, value);
    }
}
