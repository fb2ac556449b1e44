//! The threads that a test would leave behind.

use super::Several;
use crate::machine::thread::{State, Thread, ThreadId};
use crate::{Ref, Run, Vm};

impl Vm<'_> {
    /// Lets the other threads do all that they can, and counts those that then have not ended and
    /// do not idle in a pool which all tests share.
    pub fn lingering_threads(&mut self) -> Run<usize> {
        if self.threads.are_several() {
            self.let_others_run()?;
        }
        let count = self.with_several(|vm, several| {
            let others = several.all.iter().filter(|it| it.id != ThreadId::MAIN);
            let alive = others.filter(|it| it.state != State::Ended);
            alive.filter(|it| !vm.idles(several, it)).count()
        });
        self.heap.take_accesses();
        Ok(count)
    }

    fn idles(&self, several: &Several, thread: &Thread) -> bool {
        let Some(pool) = self
            .pool_of(thread)
            .filter(|&it| self.is_from_initialiser(it))
        else {
            return false;
        };
        let queue = (self.field(pool, "workQueue").ok()).and_then(|it| it.as_object());
        let size = queue.and_then(|it| self.field(it, "size").ok());
        // From JDK 25 on, a fork-join pool has a thread of its own for delayed tasks.
        let is_scheduler = |it| self.is_a(it, "java/util/concurrent/DelayScheduler");
        let has_delayed_task = size.is_some_and(|it| it.bits > 0)
            || thread.object.is_some_and(is_scheduler) && thread.deadline().is_some();
        !has_delayed_task && !several.order.is_at_work(thread.id)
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
