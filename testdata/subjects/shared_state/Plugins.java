package shared;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

public class Plugins {
    static final Map<String, Integer> PORTS = new HashMap<>();
    static final AtomicInteger CALLS = new AtomicInteger();

    public static int register(String name) {
        PORTS.put(name, 8000);
        return PORTS.size();
    }

    public static int call() {
        return CALLS.incrementAndGet();
    }
}
