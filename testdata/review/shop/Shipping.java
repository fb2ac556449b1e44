package shop;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

public class Shipping {
    public interface Parcel {
        String getCity();
    }

    public interface Order {
        Order to(String city);

        Order by(String carrier);

        void place();
    }

    public interface Depot {
        Order newOrder();

        void open() throws IOException;

        void abort() throws IOException;
    }

    private static final Map<Integer, String> CARRIERS = Map.of(1, "post");

    public void ship(Depot depot, Parcel parcel, String carrier) {
        depot.newOrder().to(parcel.getCity()).by(carrier).place();
    }

    public void start(Depot depot) {
        try {
            depot.open();
        } catch (IOException failure) {
            try {
                depot.abort();
            } catch (IOException ignored) {
                throw new IllegalStateException(failure);
            }
        }
    }

    public String carrier(int code) {
        String found = CARRIERS.get(code);
        if (found == null) {
            throw new IllegalArgumentException();
        }
        return found;
    }

    public boolean isLabelled(InputStream label, int copies) {
        return copies > 0;
    }
}
