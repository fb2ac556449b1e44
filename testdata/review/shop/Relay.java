package shop;

/** A decorator, which runs without end only if it is made its own delegate. */
public class Relay implements Runnable {
    private Runnable next = () -> {};

    public void setNext(Runnable next) {
        this.next = next;
    }

    @Override
    public void run() {
        next.run();
    }
}
