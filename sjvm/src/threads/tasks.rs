//! Makes sure that every schedule runs the same tasks, and each to its end.
//!
//! So no pool may turn a task away, be it for lack of room or for being shut down, and nothing may
//! cancel work that it has not waited for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clock::{Clock, TEST};
use super::order::{Call, Scope};
use super::roles::{Act, Party};
use crate::{Reason, Ref, Run, Vm};

/// How many tasks other tests may have left in a pool that all share.
const TASKS_OF_OTHERS: u64 = 16;
const STOPPING: &str = "a race to stop a task";

#[derive(Clone, Default)]
pub struct Tasks {
    /// Those that were handed over, and have not begun.
    pending: FxHashSet<Ref>,
    /// How far the program's code has got on each strand but the test's.
    pub progress: Clock,
    /// The calls that would have stopped a task.
    stops: Clock,
    pools: FxHashMap<Ref, Pool>,
}

#[derive(Clone, Default)]
struct Pool {
    tasks: u64,
    used: Clock,
    closed: Option<Clock>,
}

impl Tasks {
    pub fn note_progress(&mut self, scope: &Scope) -> Run<()> {
        if scope.party != Party::Program || scope.epoch().strand == TEST {
            return Ok(());
        }
        self.progress.include(scope.epoch());
        match scope.clock.covers_all(&self.stops) {
            true => Ok(()),
            false => Err(Reason::Threads.stop(STOPPING)),
        }
    }

    pub fn postpone(&mut self, task: Ref) {
        self.pending.remove(&task);
    }

    pub fn closed_pools(&self) -> impl Iterator<Item = Ref> {
        let closed = self.pools.iter().filter(|it| it.1.closed.is_some());
        closed.map(|it| *it.0)
    }

    pub fn note_call(&mut self, vm: &Vm, call: &Call, scope: &Scope) -> Run<()> {
        let Some(receiver) = call.entry.receiver(vm) else {
            return Ok(());
        };
        if call.begins_task {
            self.pending.remove(&receiver);
        }
        let refuse = |what: &str| {
            Err(Reason::Threads.stop(format!("{what} in {}", call.entry.describe(vm))))
        };
        let (act, is_submitted) = (call.role.act, call.role.hands_over == Some(1));
        if matches!(act, Act::Cancels | Act::ClosesNow) && call.is_by_program() {
            self.stops.include(scope.epoch());
            if !self.pending.is_empty() || !scope.clock.covers_all(&self.progress) {
                return refuse(STOPPING);
            }
        }
        let closes = matches!(act, Act::Closes | Act::ClosesNow);
        if !(closes || is_submitted || act == Act::UsesPool && call.is_by_program()) {
            return Ok(());
        }
        let pool = self.pools.entry(receiver).or_default();
        let rival = if closes {
            Some(&pool.used)
        } else {
            pool.closed.as_ref()
        };
        if rival.is_some_and(|it| !scope.clock.covers_all(it)) {
            return refuse("a race with the end of a pool");
        }
        match closes {
            true => pool.closed.get_or_insert_default().include(scope.epoch()),
            false => pool.used.include(scope.epoch()),
        }
        if is_submitted {
            self.pending.extend(call.entry.get(vm, 1).as_object());
            pool.tasks += 1;
            if sure_room(vm, receiver).is_some_and(|it| pool.tasks > it) {
                return refuse("a pool that may be full");
            }
        }
        Ok(())
    }
}

/// How many tasks a pool takes however slow its threads are. `None` if it has no limit.
fn sure_room(vm: &Vm, pool: Ref) -> Option<u64> {
    let number = |object, name| vm.field(object, name).ok().map(|it| it.bits);
    let queue = vm.field(pool, "workQueue").ok()?.as_object()?;
    let capacity = match vm.field(queue, "items").ok().and_then(|it| it.as_object()) {
        Some(items) => vm.heap.length(items).bits,
        None if vm.is_a(queue, "java/util/concurrent/SynchronousQueue") => 0,
        None => number(queue, "capacity")?,
    };
    let room = (number(pool, "corePoolSize")? + capacity).max(number(pool, "maximumPoolSize")?);
    Some(room.saturating_sub(TASKS_OF_OTHERS * u64::from(vm.is_older_than_path(pool))))
}
