package threads;

/** A thread that does one job. */
public class Checksum extends Thread {
    private final int amount;
    private int sum;

    public Checksum(int amount) {
        super("checksum");
        this.amount = amount;
    }

    public static Checksum launch(int amount) {
        Checksum checksum = new Checksum(amount);
        checksum.start();
        return checksum;
    }

    @Override
    public void run() {
        sum = amount > 96 ? amount % 97 : amount;
    }

    public int getSum() {
        return sum;
    }
}
