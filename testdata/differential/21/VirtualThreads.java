import java.time.Duration;
import java.util.concurrent.*;

public class VirtualThreads {
    public static Object joined() throws Exception {
        int[] result = new int[1];
        Thread.startVirtualThread(() -> result[0] = 7).join();
        Thread.sleep(Duration.ofNanos(1000));
        return result[0];
    }

    public static Object perTask() throws Exception {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            return executor.submit(() -> "a").get() + executor.submit(() -> "b").get();
        }
    }
}
