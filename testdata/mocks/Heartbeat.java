package app;

import java.util.concurrent.LinkedBlockingQueue;

/** Its thread waits for good. */
public class Heartbeat {
    private final LinkedBlockingQueue<String> beats = new LinkedBlockingQueue<>();

    public Heartbeat() {
        new Thread(() -> {
            try {
                beats.take();
            } catch (InterruptedException e) {
                beats.clear();
            }
        }).start();
    }

    public boolean isLate() {
        return beats.size() > 9;
    }
}
