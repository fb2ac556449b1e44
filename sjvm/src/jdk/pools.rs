//! Pools, timers and cleaners. They run as the JDK wrote them, but for those that all tests share.

use program::analysis::sides::describe;
use solver::{BinaryOp, Relation, Sort};

use super::platform::{is_called_by_jdk, varies_if, varies_unless_internal};
use super::{Table, nothing, threads};
use crate::threads::waiting::{AMPLE, MILLISECOND, Span};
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
            varies_if(vm, shows && vm.is_older_than_path(pool))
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
    // Which elements it looks at is up to the schedule.
    (table.class("java/util/stream/AbstractShortCircuitTask")).notice("compute", |vm, _| match vm
        .threads
        .are_several()
    {
        true => Err(Reason::Threads.stop("a parallel stream that may stop early")),
        false => Ok(()),
    });
    (table.class(SCHEDULED_POOL)).add("delayedExecute", |vm, args| {
        let (due, now) = (
            vm.field_of(args[1], "time")?,
            Value::concrete(vm.virtual_time()),
        );
        let delay = vm.binary(BinaryOp::Sub, Sort::Long, due, now);
        let period = vm.field_of(args[1], "period")?;
        schedule(vm, args[1], Span(delay, 1), period)
    });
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
            if vm.initialising == 0 && vm.is_older_than_path(timer) {
                return Err(Reason::Threads.stop("a task for a timer that all tests share"));
            }
            let now = vm.virtual_millis().into();
            let delay = vm.binary(BinaryOp::Sub, Sort::Long, args[2], now);
            schedule(vm, args[1], Span(delay, MILLISECOND), args[3])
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
    if vm.initialising > 0 || !vm.is_older_than_path(pool) {
        return Ok(());
    }
    let method = describe(vm.program, vm.running());
    Err(Reason::Threads.stop(format!("{method} of one that all tests share")))
}

/// What an initialiser schedules may run during any test, or during none. What a test schedules for
/// much later runs only if its machine stalls.
fn schedule(vm: &mut Vm, task: Value, Span(delay, unit): Span, period: Value) -> Run<Value> {
    let task = vm.non_null(task)?;
    let own = own_task(vm, task);
    if vm.initialising > 0 {
        if vm.is_jdk(vm.heap.class_of(task)) {
            let state = vm.field(task, "state")?;
            vm.set_field(task, "state", state.unstable())?;
        }
        return match own {
            Some(own) => (vm.leave_in_background(own, Runs::BesideTests)).map(|()| Value::VOID),
            None => threads(vm, &[]),
        };
    }
    if vm.check(
        Relation::Ge,
        Sort::Long,
        delay,
        Value::concrete(AMPLE / unit),
    ) {
        vm.postpone_task(task)?;
        match own {
            Some(own) => vm.leave_in_background(own, Runs::BesideOneTest)?,
            // The JDK's time-outs are judged where they are set.
            None if vm
                .get(0)
                .as_object()
                .is_some_and(|it| vm.is_older_than_path(it)) => {}
            None => return threads(vm, &[]),
        }
    } else if vm.check(Relation::Ne, Sort::Long, period, 0.into()) {
        return Err(Reason::Threads.stop("a task that repeats, and is due in less than a second"));
    }
    Err(Stop::Decline)
}

/// The program's object that a pool's task comes down to.
fn own_task(vm: &Vm, task: Ref) -> Option<Ref> {
    let is_jdks = |it: Ref| vm.is_jdk(vm.heap.class_of(it));
    let unwrapped = |task: Ref, field| {
        let inner = vm.field(task, field).ok().filter(|_| is_jdks(task));
        inner.and_then(Value::as_object).unwrap_or(task)
    };
    Some(["callable", "task"].into_iter().fold(task, unwrapped)).filter(|&it| !is_jdks(it))
}
