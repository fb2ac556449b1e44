package kinds;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Its calls wait by design. */
public final class Mailbox {
    private final BlockingQueue<String> letters = new LinkedBlockingQueue<>(1);

    public void send(String letter) throws InterruptedException {
        letters.put(letter);
    }

    public String receive() throws InterruptedException {
        return letters.take();
    }
}
