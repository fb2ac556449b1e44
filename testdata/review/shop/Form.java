package shop;

import java.util.HashMap;
import java.util.Map;

public class Form {
    public static final class Field {
        private final String name;

        public Field(String name) {
            this.name = name;
        }
    }

    private final Map<String, String> values = new HashMap<>();

    public void put(Field field, String value) {
        put(field.name, value);
    }

    public void put(String name, String value) {
        values.put(name, value);
    }

    public String get(String name) {
        return values.get(name);
    }
}
