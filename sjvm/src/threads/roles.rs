//! What the JDK's methods mean for the order of work, by their names.

use program::analysis::sides::library::is_jdk;
use program::analysis::sides::loggers::is_logger;
use program::{Kind, Method, Program, Reg, is_listed, starts_with_any};

/// Whose code a method is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Program,
    /// It works on the program's data, and a race can break it unless it is made for threads.
    Library {
        is_fragile: bool,
    },
    /// Exclusive locks, and loggers. Threads pass them in any order, so they order nothing.
    Neutral,
    /// Threads, pools and timers, whose own races do not show.
    Pool,
    /// Futures and latches, whose fields tell one strand that another has got somewhere.
    Signal,
}

/// What a call of a pool, a signal or a lock is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// Its answer or its effect depends on how far others have got, as with `isDone` or `cancel`.
    Asks,
    /// It passes work or news on, and comes to the same however far others have got.
    Passes,
    /// It returns only after others have got somewhere.
    Waits,
}

/// What else a call does that may not come to the same in every schedule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Other,
    /// It depends on whether its pool is shut down.
    UsesPool,
    /// It shuts a pool down, which still runs the tasks that it has.
    Closes,
    ClosesNow,
    Cancels,
    Interrupts,
    /// It sets the result of a future, unless that has one.
    Completes,
    CountsDown,
    AwaitsCount,
    AwaitsNotification,
    UsesThreadLocal,
}

#[derive(Clone, Copy)]
pub struct Role {
    pub party: Party,
    pub intent: Intent,
    pub act: Act,
    /// The argument that is a task, which will run after all that has happened so far.
    pub hands_over: Option<Reg>,
    /// It is the loop in which a thread calls `run` of one task after another.
    pub runs_tasks: bool,
    /// It runs its receiver as a task, on whichever thread has got hold of that.
    pub is_task: bool,
    /// The argument that limits a wait for others, and the one that has its unit. Else it is in ms.
    pub time_out: Option<(Reg, Option<Reg>)>,
}

const CONCURRENT: &str = "java/util/concurrent/";
/// How the names in that package start.
const POOLS: &str = "ThreadPoolExecutor ScheduledThreadPoolExecutor AbstractExecutorService \
    ExecutorService Executors ForkJoinPool ForkJoinWorkerThread DelayScheduler ThreadPerTaskExecutor";
const SIGNALS: &str = "FutureTask CompletableFuture ForkJoinTask CountedCompleter RecursiveTask \
    RecursiveAction CountDownLatch";
const LOCKS: &str = "locks/ReentrantLock locks/ReentrantReadWriteLock$WriteLock";
const THREADS: &str = "java/lang/Thread java/lang/ThreadGroup java/util/Timer java/util/TimerThread \
    java/util/TimerTask java/lang/ThreadBuilders$BoundVirtualThread";
const STURDY: &str = "java/util/concurrent/ java/lang/Thread java/lang/reflect/ java/util/Random \
    java/util/Timer sun/misc/Unsafe";

const WAITING: &str = "get join invoke invokeAll await awaitTermination close quietlyJoin \
    quietlyInvoke doJoin doInvoke awaitDone";
const PASSING: &str = "<init> start run interrupt sleep execute submit shutdown shutdownNow \
    isShutdown fork countDown allOf copy toCompletableFuture orTimeout delayedExecutor tryFire \
    tryComplete propagateCompletion addToPendingCount setPendingCount";
const PASSING_STARTS: &str = "new schedule supply then handle when exceptionally complete failed \
    runAsync runAfterBoth";
const LOCKING: &str = "lock lockInterruptibly unlock";
const COMPLETING: &str =
    "internalComplete completeNull completeValue completeThrowable completeRelay";

pub fn party(program: &Program, method: &Method) -> Party {
    let class = program.class(method.class);
    let is_concurrent = |starts| {
        (class.name.strip_prefix(CONCURRENT)).is_some_and(|it| starts_with_any(starts, it))
    };
    let locks = is_concurrent(LOCKS) && is_listed(LOCKING, &method.name);
    if locks || is_logger(class) {
        Party::Neutral
    } else if !is_jdk(program, class.id) || class.is_mock() {
        Party::Program
    } else if is_concurrent(SIGNALS) {
        Party::Signal
    } else if is_concurrent(POOLS) || is_listed(THREADS, &class.name) {
        Party::Pool
    } else {
        Party::Library {
            is_fragile: !starts_with_any(STURDY, &class.name),
        }
    }
}

impl Role {
    pub fn of(program: &Program, method: &Method) -> Self {
        let (party, class) = (party(program, method), program.class(method.class));
        let coordinates = matches!(party, Party::Pool | Party::Signal);
        let name = if coordinates { &*method.name } else { "" };
        let stops_timer = class.name == "java/util/Timer" && name == "cancel";
        let intent = if is_listed(WAITING, name) {
            Intent::Waits
        } else if is_listed(PASSING, name) || starts_with_any(PASSING_STARTS, name) || stops_timer {
            Intent::Passes
        } else {
            Intent::Asks
        };
        let hands_over = match (class.name.trim_start_matches(CONCURRENT), name) {
            ("ForkJoinTask", "<init>" | "fork" | "invoke" | "quietlyInvoke") => Some(0),
            ("ForkJoinPool", "execute" | "submit" | "invoke")
            | ("ThreadPoolExecutor", "execute")
            | ("ScheduledThreadPoolExecutor", "delayedExecute")
            | ("java/util/Timer", "sched") => Some(1),
            _ => None,
        };
        let is_limited = intent == Intent::Waits || is_listed("orTimeout completeOnTimeout", name);
        Self {
            party,
            intent,
            act: act(&class.name, &method.name, party),
            hands_over,
            runs_tasks: is_listed("runWorker mainLoop", name) && !class.name.contains("ForkJoin"),
            is_task: name == "doExec",
            time_out: is_limited.then(|| time_out(method)).flatten(),
        }
    }
}

fn act(class: &str, name: &str, party: Party) -> Act {
    match (party, class.trim_start_matches(CONCURRENT), name) {
        (Party::Pool, "java/util/Timer", "cancel") | (Party::Pool, _, "shutdownNow") => {
            Act::ClosesNow
        }
        (Party::Pool | Party::Signal, _, "cancel") => Act::Cancels,
        (Party::Pool, _, "shutdown" | "close") => Act::Closes,
        (Party::Pool, _, "isShutdown" | "execute" | "submit") => Act::UsesPool,
        (Party::Pool, _, "interrupt") => Act::Interrupts,
        (Party::Signal, _, "countDown") => Act::CountsDown,
        (Party::Signal, _, "await") => Act::AwaitsCount,
        (Party::Signal, ..) if is_listed(COMPLETING, name) => Act::Completes,
        (_, "java/lang/ThreadLocal", "get" | "set" | "remove") => Act::UsesThreadLocal,
        (_, "java/lang/Object", "wait") => Act::AwaitsNotification,
        (_, "locks/LockSupport", _) if name.starts_with("park") => Act::AwaitsNotification,
        _ => Act::Other,
    }
}

fn time_out(method: &Method) -> Option<(Reg, Option<Reg>)> {
    let (amount, _) = Kind::registers(&method.arguments).find(|it| it.1 == Kind::Long)?;
    let has_unit = method
        .descriptor
        .contains("JLjava/util/concurrent/TimeUnit;");
    let is_public = method.flags.is_public();
    is_public.then_some((amount, has_unit.then_some(amount + 2)))
}
