//! Pools, timers and cleaners. They run as the JDK wrote them, but for those that all tests share.

use program::analysis::sides::describe;

use super::platform::{is_called_by_jdk, varies_if, varies_unless_internal};
use super::{Table, nothing, threads};
use crate::unstable::Runs;
use crate::{Reason, Ref, Run, Stop, Value, Vm};

const TIMER: &str = "java/util/Timer";
const SCHEDULED_POOL: &str = "java/util/concurrent/ScheduledThreadPoolExecutor";
const FORK_JOIN_POOL: &str = "java/util/concurrent/ForkJoinPool";

/// What other tests, or the number of processors, have a say in.
const STATISTICS: &str = "getActiveCount getPoolSize getLargestPoolSize getTaskCount getQueue \
    getCompletedTaskCount getActiveThreadCount getRunningThreadCount isQuiescent getStealCount \
    getQueuedTaskCount getQueuedSubmissionCount hasQueuedSubmissions toString";

pub fn register(table: &mut Table) {
    (table.class("java/util/concurrent/ThreadPoolExecutor java/util/concurrent/ForkJoinPool"))
        .notice(STATISTICS, |vm, args| {
            let pool = vm.non_null(args[0])?;
            let shows = !is_called_by_jdk(vm) || vm.running().name == "toString";
            varies_if(vm, shows && vm.is_from_initialiser(pool))
        })
        .notice("shutdown shutdownNow", keep_if_shared);
    (table.class(FORK_JOIN_POOL)).notice(
        "getCommonPoolParallelism getParallelism",
        varies_unless_internal,
    );
    (table.class("java/util/concurrent/ForkJoinTask"))
        .notice(
            "inForkJoinPool getPool getSurplusQueuedTaskCount",
            varies_unless_internal,
        )
        .notice("recordExceptionalCompletion trySetThrown", |vm, args| {
            let task = vm.non_null(args[0])?;
            let is_of_stream = vm.class_of(task).name.starts_with("java/util/stream/");
            // Which of several is thrown, and whether it is wrapped, is up to the schedule.
            match is_of_stream && vm.threads.are_several() {
                true => Err(Reason::Threads.stop("an exception in a parallel stream")),
                false => Ok(()),
            }
        });
    (table.class("java/util/stream/FindOps$FindOp")).notice("evaluateParallel", |vm, args| {
        let flags = vm.field_of(args[0], "opFlags")?;
        let unordered = vm.get_static("java/util/stream/StreamOpFlag", "NOT_ORDERED")?;
        match flags.bits & unordered.bits {
            0 => Ok(()),
            _ => Err(Reason::Threads.stop("findAny of a parallel stream")),
        }
    });
    (table.class(SCHEDULED_POOL)).add("delayedExecute", |vm, args| schedule(vm, args[1]));
    (table.class(TIMER))
        .notice("cancel", keep_if_shared)
        .notice("schedule scheduleAtFixedRate", |vm, _| {
            match vm.initialising == 0 && vm.running().descriptor.contains("Date") {
                true => Err(Reason::Threads.stop("a task that is due at a date")),
                false => Ok(()),
            }
        })
        .add("sched", |vm, args| {
            let timer = vm.non_null(args[0])?;
            match vm.initialising == 0 && vm.is_from_initialiser(timer) {
                true => Err(Reason::Threads.stop("a task for a timer that all tests share")),
                false => schedule(vm, args[1]),
            }
        });
    (table.class("java/util/TimerTask")).notice("scheduledExecutionTime", varies_unless_internal);
    (table.class("jdk/internal/ref/CleanerImpl")).add("start", |vm, args| match vm.initialising {
        0 => threads(vm, args),
        _ => nothing(vm, args),
    });
    (table.class("java/lang/ref/Cleaner")).notice("register", |vm, args| {
        let action = vm.object(args[2]);
        let own = action.filter(|&it| !vm.is_jdk(vm.heap.class_of(it)));
        own.map_or(Ok(()), |it| vm.leave_in_background(it, Runs::BesideTests))
    });
}

fn keep_if_shared(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let pool = vm.non_null(args[0])?;
    if vm.initialising > 0 || !vm.is_from_initialiser(pool) {
        return Ok(());
    }
    let method = describe(vm.program, vm.running());
    Err(Reason::Threads.stop(format!("{method} of one that all tests share")))
}

/// What an initialiser schedules may run during any test, or during none.
fn schedule(vm: &mut Vm, task: Value) -> Run<Value> {
    if vm.initialising == 0 {
        return Err(Stop::Decline);
    }
    let mut task: Ref = vm.non_null(task)?;
    if let Ok(state) = vm.field(task, "state")
        && vm.is_jdk(vm.heap.class_of(task))
    {
        vm.set_field(task, "state", state.unstable())?;
    }
    for wrapped in ["callable", "task"] {
        let is_wrapper = vm.is_jdk(vm.heap.class_of(task));
        let inner = vm.field(task, wrapped).ok().filter(|_| is_wrapper);
        task = inner.and_then(Value::as_object).unwrap_or(task);
    }
    match vm.is_jdk(vm.heap.class_of(task)) {
        true => threads(vm, &[]),
        false => vm
            .leave_in_background(task, Runs::BesideTests)
            .map(|()| Value::VOID),
    }
}
