package thesis;

/** Its one method takes one ticket, so a second constructor call can be of no use. */
public class Ticket {
    private final int number;

    public Ticket(int number) {
        this.number = number;
    }

    public boolean wins() {
        return number == 77;
    }
}
