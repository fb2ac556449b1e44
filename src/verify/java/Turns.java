package suitesmith.verify;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import suitesmith.gate.Gate;

/** Lets one thread go on at a time, as the turns that {@code forcing.rs} has written say. */
final class Turns implements Gate.Keeper {
    /** In place of a gate's number, for the start of a call. */
    private static final int CALL = -1;
    /** The SJVM has none of these frames, or other ones. */
    private static final Pattern PLUMBING = Pattern.compile(
            "(suitesmith|java\\.lang\\.(reflect|invoke)|jdk\\.internal\\.reflect|jdk\\.proxy\\d+|com\\.sun\\.proxy)\\..*"
                    + "|java\\.lang\\.\\S*Thread#run(With)?#.*");
    /** A turn is over once its thread has been blocked for the first, or busy for the second. */
    private static final long BLOCKED_MILLIS = 30;
    private static final long BUSY_MILLIS = 1200;

    private static final class Turn {
        /** The scenario's threads count from 0, and those that the class starts are negative. */
        private final int actor;
        private final int gate;
        private final int visit;
        private final boolean isWaiting;
        private final List<String> callers;
        private final Map<Thread, Integer> visits = new HashMap<>();
        private boolean isReached;

        Turn(List<String> fields) {
            actor = Integer.parseInt(fields.get(0));
            gate = Integer.parseInt(fields.get(1));
            visit = Integer.parseInt(fields.get(2));
            isWaiting = Boolean.parseBoolean(fields.get(3));
            callers = new ArrayList<>(fields.subList(4, fields.size()));
        }
    }

    private final List<Turn> turns = new ArrayList<>();
    private final String test;
    /** By actor. No collection here is used without the lock, since the JDK's own may have gates. */
    private final Map<Integer, Thread> threads = new HashMap<>();
    private final ThreadLocal<boolean[]> isInside = ThreadLocal.withInitial(() -> new boolean[1]);
    private final ThreadLocal<int[]> turnAfterWait = ThreadLocal.withInitial(() -> new int[1]);
    private volatile int current = -1;

    Turns(List<String> lines, String test) {
        this.test = test;
        for (String line : lines) {
            Turn turn = new Turn(List.of(line.split("\t")));
            turn.callers.removeIf(this::isPlumbing);
            turns.add(turn);
        }
    }

    private boolean isPlumbing(String frame) {
        return frame.startsWith(test) || PLUMBING.matcher(frame).matches();
    }

    /** Comes before each call of the scenario. */
    void pace(int actor, int call) {
        isInside.get()[0] = true;
        synchronized (this) {
            threads.put(actor, Thread.currentThread());
        }
        isInside.get()[0] = false;
        pass(CALL);
    }

    @Override
    public void pass(int gate) {
        boolean[] inside = isInside.get();
        if (inside[0]) {
            return;
        }
        inside[0] = true;
        turnAfterWait.get()[0] = 0;
        for (int turn : reached(gate)) {
            if (turns.get(turn).isWaiting) {
                turnAfterWait.get()[0] = turn;
            } else {
                giveWay(turn);
                while (current < turn) {
                    sleep();
                }
            }
        }
        inside[0] = false;
    }

    @Override
    public void await(Object monitor, long millis) throws InterruptedException {
        int turn = turnAfterWait.get()[0];
        isInside.get()[0] = true;
        giveWay(turn);
        isInside.get()[0] = false;
        monitor.wait(millis);
        while (current < turn) {
            monitor.wait(1);
        }
    }

    /** It must neither take the thread's permit nor its interrupt, and not look blocked. */
    private static void sleep() {
        Thread.yield();
    }

    /** The turns that the running thread has to wait for here. */
    private synchronized List<Integer> reached(int gate) {
        Thread thread = Thread.currentThread();
        List<String> callers = gate == CALL ? List.of() : callers();
        List<Integer> reached = new ArrayList<>();
        for (Turn turn : turns) {
            Thread known = threads.get(turn.actor);
            boolean isOwn = known == null ? turn.actor < 0 && !threads.containsValue(thread) : known == thread;
            if (isOwn && !turn.isReached && turn.gate == gate && turn.callers.equals(callers)
                    && turn.visits.merge(thread, 1, Integer::sum) == turn.visit) {
                turn.isReached = true;
                threads.put(turn.actor, thread);
                reached.add(turns.indexOf(turn));
            }
        }
        return reached;
    }

    private List<String> callers() {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            frames.add(frame.getClassName() + "#" + frame.getMethodName() + "#" + Math.max(frame.getLineNumber(), 0));
        }
        // The first that is not ours has the gate.
        frames.removeIf(frame -> frame.startsWith("suitesmith."));
        frames.remove(0);
        frames.removeIf(this::isPlumbing);
        return frames;
    }

    /** Ends the running thread's turn, if it has one before this. */
    private synchronized void giveWay(int next) {
        if (current >= 0 && current < next && threads.get(turns.get(current).actor) == Thread.currentThread()) {
            current++;
        }
    }

    /** Ends the turns whose threads end, block or spin. It returns after the last. */
    void watch() {
        isInside.get()[0] = true;
        current = 0;
        for (int turn = 0, millis = 0, blocked = 0; current < turns.size(); millis++) {
            LockSupport.parkNanos(1_000_000);
            synchronized (this) {
                if (turn != current) {
                    turn = current;
                    millis = blocked = 0;
                    continue;
                }
                Thread thread = threads.get(turns.get(turn).actor);
                Thread.State state = thread == null ? Thread.State.NEW : thread.getState();
                boolean isParked = state == Thread.State.TIMED_WAITING && LockSupport.getBlocker(thread) != null;
                blocked = isParked || state == Thread.State.BLOCKED || state == Thread.State.WAITING ? blocked + 1 : 0;
                if (state == Thread.State.TERMINATED || blocked > BLOCKED_MILLIS || millis > BUSY_MILLIS) {
                    current++;
                }
            }
        }
    }
}
