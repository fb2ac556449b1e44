package shop;

import java.util.HashMap;
import java.util.Map;

public class Receipt {
    public static final class Field {
        private final String name;

        public Field(String name) {
            this.name = name;
        }
    }

    public static final class Form {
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

    public interface SlipBuilder {
        void footer(String text);
    }

    public interface Alarm {
        void ring();
    }

    public String greeting(Form form) {
        String buyer = form.get("buyer");
        return buyer == null ? "Hello" : "Dear " + buyer;
    }

    public void print(SlipBuilder slip) {
        slip.footer("Thank you");
    }

    public void close(boolean isPaid, SlipBuilder slip, Alarm alarm) {
        if (isPaid) {
            slip.footer("Paid");
        } else {
            alarm.ring();
        }
    }

    public int refund(boolean isClosed, int cents) {
        if (isClosed && cents >= 0) {
            throw new IllegalStateException("The till can't refund");
        }
        return cents;
    }
}
