//! Which of the JDK's methods wait, start work on another thread, or get in the way of one.

use super::Facts;
use crate::{Method, Program, is_listed, starts_with_any};

const CONCURRENT: &str = "java/util/concurrent/";
const THREADS: &str = "java/lang/Thread java/lang/Object java/util/Timer";

fn is_about_threads(program: &Program, method: &Method) -> bool {
    let class = &program.class(method.class).name;
    class.starts_with(CONCURRENT) || starts_with_any(THREADS, class)
}

/// Whether it may take a thread's time, or start work that goes on after it. A lock does neither
/// while there is one thread.
pub fn waits(program: &Program, method: &Method) -> bool {
    const NAMES: &str = "join quietlyJoin invoke invokeAll fork execute submit yield onSpinWait";
    const STARTS: &str = "start prestart schedule park await acquire arriveAndAwait";
    let (class, name) = (&program.class(method.class).name, &method.name);
    is_about_threads(program, method)
        && name != "lockInterruptibly"
        && (is_listed(NAMES, name)
            || starts_with_any(STARTS, name)
            || name.ends_with("Async")
            || (class == "java/util/Timer" && method.is_constructor())
            || program.can_be_interrupted(method.id))
}

/// Whether a region is a loop that does nothing but read fields or the clock.
pub fn spins(program: &Program, region: &Facts) -> bool {
    let mut callees = region.calls.iter().map(|it| program.method(it.0));
    region.loops
        && region.fields.is_empty()
        && region.changed.is_empty()
        && callees.all(|it| is_listed("currentTimeMillis nanoTime", &it.name))
}

/// Whether it may hold up or stop the work of another thread.
pub fn meddles(program: &Program, method: &Method) -> bool {
    const NAMES: &str = "lock lockInterruptibly readLock writeLock interrupt cancel shutdown \
        shutdownNow close";
    is_about_threads(program, method) && is_listed(NAMES, &method.name)
}
