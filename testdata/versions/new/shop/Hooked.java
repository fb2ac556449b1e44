package shop;

/** Only a framework calls the method that changes. */
public class Hooked {
    private int size;

    private void start() {
        size = 2;
    }

    public int size() {
        return size;
    }
}
