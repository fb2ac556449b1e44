//! What a test would leave behind: threads, locks, and work that could get in the way of other tests.

use super::Watch;
use crate::machine::thread::{State, Thread, ThreadId};
use crate::{Reason, Ref, Run, Vm};

/// The fewer the better, and threads above all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LooseEnds {
    /// Those that have not ended, and do not idle in a pool which all tests share.
    pub threads: usize,
    /// The threads and tasks that end by themselves, though maybe only after the test.
    pub unawaited: usize,
}

impl Vm<'_> {
    /// Lets the other threads do all that they can, and counts what is left then.
    pub fn loose_ends(&mut self) -> Run<LooseEnds> {
        if self.threads.are_several() {
            self.let_others_run()?;
        }
        let ends = self.with_watch(|vm, watch| {
            let others = vm.threads.all.iter().filter(|it| it.id != ThreadId::MAIN);
            let alive = others.filter(|it| it.state != State::Ended);
            let clock = &watch.order.scope(ThreadId::MAIN).clock;
            LooseEnds {
                threads: alive.filter(|it| !vm.idles(watch, it)).count(),
                unawaited: clock.lags_behind(&watch.tasks.progress),
            }
        });
        self.heap.take_accesses();
        Ok(ends)
    }

    /// Those that do not end by themselves, but for the test's own and those of pools which all tests share.
    pub fn living_threads(&mut self) -> Run<usize> {
        self.let_others_run()?;
        let is_shared = |it: &Thread| {
            self.pool_of(it)
                .is_some_and(|it| self.is_older_than_path(it))
        };
        let others = self.all_threads().skip(1);
        Ok(others
            .filter(|it| it.state != State::Ended && !is_shared(it))
            .count())
    }

    /// Ends the path unless a test may end here.
    pub fn end_test(&mut self) -> Run<()> {
        // Whether that closes a file's channel differs between releases.
        if self.folder.is_some() && self.has_interrupted_itself() {
            return Err(Reason::Threads.stop("an interrupt in a test with files"));
        } else if !self.threads.are_several() {
            return Ok(());
        }
        let loose = self.loose_ends()?;
        if loose.threads > 0 {
            return Err(Reason::Threads.stop("a thread that the test could not end"));
        } else if loose.unawaited > 0 && self.folder.is_some() {
            return Err(Reason::Threads.stop("work that may outlast the test's folder"));
        }
        let objection = self.with_watch(|vm, watch| vm.objection_to_end(watch));
        self.heap.take_accesses();
        objection.map_or(Ok(()), |it| Err(Reason::Threads.stop(it)))
    }

    fn objection_to_end(&mut self, watch: &Watch) -> Option<String> {
        let keeps_lock = |thread: ThreadId| {
            let mut held = self.monitors.held_by(thread);
            held.any(|it| thread != ThreadId::MAIN || watch.locks.is_wanted_by_others(it))
        };
        if self.threads.all.iter().any(|it| keeps_lock(it.id)) {
            return Some("a lock that is never released".into());
        }
        let start = self.threads.test_start?;
        let published = self.published_since(start);
        let is_shared = |vm: &Vm, slot| start.covers(slot) || vm.is_published(&published, slot);
        if (watch.tasks.closed_pools()).any(|it| is_shared(self, it.element(0))) {
            return Some("the end of a pool that other tests can get at".into());
        }
        // By then, the suite may have restored that state, and the next test may have set it.
        let clock = &watch.order.scope(ThreadId::MAIN).clock;
        let mut unawaited = watch.history.beyond(clock).into_iter();
        let (slot, _) = unawaited.find(|&(slot, is_written)| {
            is_shared(self, slot) && (is_written || !self.is_constant(slot))
        })?;
        let name = self.name_of_state(slot).unwrap_or("the JDK's state".into());
        Some(format!("a use of {name} by work that may outlast the test"))
    }

    fn idles(&self, watch: &Watch, thread: &Thread) -> bool {
        let Some(pool) = self
            .pool_of(thread)
            .filter(|&it| self.is_older_than_path(it))
        else {
            return false;
        };
        let queue = (self.field(pool, "workQueue").ok()).and_then(|it| it.as_object());
        let size = queue.and_then(|it| self.field(it, "size").ok());
        // From JDK 25 on, a fork-join pool has a thread of its own for delayed tasks.
        let is_scheduler = |it| self.is_a(it, "java/util/concurrent/DelayScheduler");
        let has_delayed_task = size.is_some_and(|it| it.bits > 0)
            || thread.object.is_some_and(is_scheduler) && thread.deadline().is_some();
        !has_delayed_task && !watch.order.is_at_work(thread.id)
    }

    /// The loop in which a thread runs has it as its receiver, or as its argument.
    fn pool_of(&self, thread: &Thread) -> Option<Ref> {
        thread.frames.iter().find_map(|frame| {
            let method = self.linked.method_at(frame.pc as usize)?;
            let register = match method.name.as_str() {
                _ if !self.is_jdk(method.class) => return None,
                "runWorker" => 0,
                "loop" => 1,
                _ => return None,
            };
            thread.registers[frame.base as usize + register].as_object()
        })
    }
}
