import java.util.concurrent.*;

/** Its thread waits with a local variable, a monitor and a reflective call on its stack. */
public class Turns {
    private final CompletableFuture<Integer> amount = new CompletableFuture<>();
    private final FutureTask<Object> sum = new FutureTask<>(() -> Turns.class.getDeclaredMethod("add", int.class).invoke(this, 100));

    Turns() { new Thread(sum).start(); }

    synchronized int add(int start) { return start + amount.join(); }

    int finish(int more) throws Exception {
        amount.complete(more);
        return (Integer) sum.get();
    }
}
