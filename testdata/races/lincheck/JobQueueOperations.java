import app.JobQueue;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "job", gen = IntGen.class, conf = "1:3")
public class JobQueueOperations {
    public static final int THREADS = 3;

    private final JobQueue subject = new JobQueue();

    @Operation
    public void put(@Param(name = "job") int job) {
        subject.put(job);
    }

    @Operation(blocking = true)
    public int take() throws InterruptedException {
        return subject.take();
    }

    @Operation
    public int size() {
        return subject.size();
    }

    /** The sequential behaviour; a call that would block throws. */
    public static class Model {
        private final Deque<Integer> jobs = new ArrayDeque<>();

        public void put(int job) {
            jobs.addLast(job);
        }

        public int take() {
            if (jobs.isEmpty()) {
                throw new UnsupportedOperationException();
            }
            return jobs.removeFirst();
        }

        public int size() {
            return jobs.size();
        }
    }
}
