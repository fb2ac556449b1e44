//! Finds the deadlocks of other schedules: cycles in what unordered strands hold while they wait.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clock::{Epoch, TEST};
use super::order::{Call, Scope};
use super::roles::Intent;
use crate::machine::thread::Lock;
use crate::{Reason, Run, Vm};

/// What a strand can wait for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Lock(Lock),
    /// That of any other strand, which in turn needs each lock that it takes.
    Work,
}

#[derive(Clone, Default)]
pub struct LockOrder {
    /// For what was held: what was needed meanwhile and by which strand, and when that was last so.
    needs: FxHashMap<Need, FxHashMap<(Need, usize), u32>>,
}

impl LockOrder {
    pub fn note_lock(
        &mut self,
        lock: Lock,
        held: impl Iterator<Item = Lock>,
        scope: &Scope,
    ) -> Run<()> {
        let held = held.filter(|&it| it != lock).map(Need::Lock);
        (held.chain([Need::Work])).try_for_each(|it| self.add(it, Need::Lock(lock), scope))
    }

    pub fn note_call(&mut self, vm: &Vm, call: &Call, scope: &Scope) -> Run<()> {
        if call.role.intent != Intent::Waits || !call.is_by_program() {
            return Ok(());
        }
        let mut held = vm.monitors.held_by(vm.thread.id);
        held.try_for_each(|it| self.add(Need::Lock(it), Need::Work, scope))
    }

    /// Whether any strand but the test's own has taken a lock.
    pub fn is_wanted_by_others(&self, lock: Lock) -> bool {
        let mut taken = self.needs.get(&Need::Work).into_iter().flatten();
        taken.any(|(&(need, strand), _)| need == Need::Lock(lock) && strand != TEST)
    }

    fn add(&mut self, held: Need, needed: Need, scope: &Scope) -> Run<()> {
        let Epoch { strand, time } = scope.epoch();
        (self.needs.entry(held).or_default()).insert((needed, strand), time);
        let (mut pending, mut seen) = (vec![needed], FxHashSet::default());
        while let Some(need) = pending.pop() {
            for (&(next, strand), &time) in self.needs.get(&need).into_iter().flatten() {
                if !scope.clock.covers(Epoch { strand, time }) && seen.insert(next) {
                    pending.push(next);
                }
            }
        }
        match seen.contains(&held) {
            true => Err(Reason::Threads.stop("locks that another schedule could deadlock on")),
            false => Ok(()),
        }
    }
}
