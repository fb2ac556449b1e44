package threads;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Its loop ends by a last job, a halt or an interrupt. */
public class Poller extends Thread {
    private final BlockingQueue<Integer> jobs = new LinkedBlockingQueue<>();
    private volatile boolean isHalted;
    private int done;

    public void offer(int job) {
        jobs.add(job);
    }

    public void halt() {
        isHalted = true;
    }

    public int getDone() {
        return done;
    }

    @Override
    public void run() {
        try {
            while (!isHalted && jobs.take() > 0) {
                done++;
            }
        } catch (InterruptedException stopped) {
            done = -1;
        }
    }
}
