package findings.twins;

public class Customer {
    private final int id;
    private final int visits;

    public Customer(int id, int visits) {
        this.id = id;
        this.visits = visits;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Customer && id == ((Customer) other).id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
