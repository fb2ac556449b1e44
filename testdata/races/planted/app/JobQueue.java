package app;

import java.util.ArrayDeque;
import java.util.Deque;

/** An unbounded queue of job ids. */
public final class JobQueue {
    private final Deque<Integer> jobs = new ArrayDeque<>();

    public synchronized void put(int job) {
        jobs.addLast(job);
        notifyAll();
    }

    /** Blocks until there is a job. */
    public synchronized int take() throws InterruptedException {
        if (jobs.isEmpty()) {
            wait();
        }
        return jobs.removeFirst();
    }

    public synchronized int size() {
        return jobs.size();
    }
}
