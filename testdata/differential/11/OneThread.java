import java.lang.invoke.*;
import java.lang.ref.*;
import java.nio.ByteOrder;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class OneThread {
    static double shared;
    volatile int count;
    volatile String name;
    byte small = 127;

    public static Object atomics() {
        OneThread object = new OneThread();
        LongAdder adder = new LongAdder();
        adder.add(5);
        return List.of(new AtomicInteger(1).addAndGet(2), new AtomicLong().compareAndSet(1, 2), new AtomicBoolean().getAndSet(true),
                new AtomicReference<>("a").updateAndGet(s -> s + s), new AtomicLongArray(2).incrementAndGet(1), adder,
                AtomicIntegerFieldUpdater.newUpdater(OneThread.class, "count").incrementAndGet(object),
                AtomicReferenceFieldUpdater.newUpdater(OneThread.class, String.class, "name").compareAndSet(object, null, "n"));
    }

    public static Object handles() throws Exception {
        OneThread object = new OneThread();
        VarHandle small = MethodHandles.lookup().findVarHandle(OneThread.class, "small", byte.class);
        VarHandle real = MethodHandles.lookup().findStaticVarHandle(OneThread.class, "shared", double.class);
        VarHandle view = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        byte[] bytes = new byte[6];
        view.set(bytes, 1, -2);
        real.setRelease(1);
        return List.of(small.getAndAdd(object, (byte) 1), (long) small.getAndBitwiseXor(object, (byte) 3), object.small,
                real.compareAndExchange(1.0, 2.5), shared, Arrays.toString(bytes), (int) view.get(bytes, 2));
    }

    public static Object collections() throws Exception {
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        for (int i = 0; i < 50; i++) map.merge(i * 64 % 1000, i, Integer::sum);
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>(map.values());
        return List.of(map, new ConcurrentSkipListSet<>(queue), new ConcurrentLinkedDeque<>(queue).pollLast(), queue.take(),
                new CopyOnWriteArrayList<>(queue).remove(2), CompletableFuture.completedFuture(1).thenApply(i -> i + 1).get());
    }

    public static Object locks() {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        lock.readLock().lock();
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 3);
        local.set(local.get() + 1);
        Thread.currentThread().interrupt();
        List<Object> out = new ArrayList<>(List.of(lock.writeLock().tryLock(), local.get(), Thread.interrupted(), Thread.interrupted(),
                new Semaphore(1).tryAcquire(), new WeakReference<>(lock).get() == lock, Thread.holdsLock(lock)));
        synchronized (lock) {
            lock.notifyAll();
            out.add(Thread.holdsLock(lock));
        }
        try {
            lock.notify();
        } catch (IllegalMonitorStateException e) {
            out.add("not the owner");
        }
        return out;
    }
}
