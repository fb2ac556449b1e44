package shop;

public class Loans {
    public interface Notifier {
        void send(String reader, String text);

        boolean isKnown(String reader);
    }

    private final Notifier notifier;

    public Loans(Notifier notifier) {
        this.notifier = notifier;
    }

    public void remind(String reader, int days) {
        if (notifier.isKnown(reader) && days > 14) {
            notifier.send("late", reader);
        }
    }
}
