//! The monitors that are held. They lie beside the heap, so locking is no change to an object.

use rustc_hash::FxHashMap;

use super::thread::{Lock, ThreadId, Wait};
use crate::{Ref, Run, Stop, Vm};

#[derive(Clone, Copy)]
struct Monitor {
    owner: ThreadId,
    count: u64,
}

#[derive(Default)]
pub struct Monitors {
    held: FxHashMap<Lock, Monitor>,
    /// Those that were held at each mark. They are few, and change far more often than marks come.
    trail: Vec<(Lock, Monitor)>,
}

/// A range of the trail.
#[derive(Clone, Copy)]
pub struct MonitorsMark(usize, usize);

impl Monitors {
    /// Does nothing if another thread is the owner. Returns the owner so far.
    fn enter(&mut self, lock: Lock, owner: ThreadId, times: u64) -> Option<ThreadId> {
        let monitor = self.held.entry(lock).or_insert(Monitor { owner, count: 0 });
        let earlier = (monitor.count > 0).then_some(monitor.owner);
        if monitor.owner == owner {
            monitor.count += times;
        }
        earlier
    }

    pub fn owner(&self, lock: Lock) -> Option<ThreadId> {
        self.held.get(&lock).map(|it| it.owner)
    }

    pub fn is_free(&self, lock: Lock) -> bool {
        !self.held.contains_key(&lock)
    }

    pub fn held_by(&self, thread: ThreadId) -> impl Iterator<Item = Lock> {
        let own = self.held.iter().filter(move |it| it.1.owner == thread);
        own.map(|it| *it.0)
    }

    pub(super) fn mark(&mut self) -> MonitorsMark {
        let start = self.trail.len();
        (self.trail).extend(self.held.iter().map(|(&lock, &monitor)| (lock, monitor)));
        MonitorsMark(start, self.trail.len())
    }

    pub(super) fn rewind(&mut self, MonitorsMark(start, end): MonitorsMark) {
        self.trail.truncate(end);
        self.held.clear();
        self.held.extend(self.trail[start..].iter().copied());
    }
}

impl Vm<'_> {
    /// Unlike [`Self::mirrored`], this reads no slot. Mirrors are listed by rising address.
    pub(crate) fn lock_of(&self, object: Ref) -> Lock {
        match self.mirrors.binary_search_by_key(&object.0, |_, it| it.0) {
            Ok(at) => Lock::Class(*self.mirrors.get_index(at).expect("it was found").0),
            Err(_) => Lock::Object(object),
        }
    }

    /// Returns whether it did. Else the thread waits, and the running op has to try again.
    pub(crate) fn enter_monitor(&mut self, lock: Lock, times: u64) -> Run<bool> {
        let owner = self.monitors.enter(lock, self.thread.id, times);
        if owner.is_none() {
            self.note_lock(lock)?;
        } else if owner != Some(self.thread.id) {
            self.wait_for(Wait::Monitor(lock), None)?;
            return Ok(false);
        }
        Ok(true)
    }

    pub(crate) fn exit_monitor(&mut self, object: Ref) -> Run<()> {
        let was_owner = self.leave_monitor(self.lock_of(object));
        was_owner.then_some(()).ok_or_else(|| self.not_the_owner())
    }

    /// Returns whether the thread was the owner.
    fn leave_monitor(&mut self, lock: Lock) -> bool {
        let held = self.monitors.held.get_mut(&lock);
        match held.filter(|it| it.owner == self.thread.id) {
            Some(Monitor { count: 1, .. }) => _ = self.release_monitor(lock),
            Some(monitor) => monitor.count -= 1,
            None => return false,
        }
        true
    }

    /// Frees a monitor, and returns how often it had been entered.
    pub(crate) fn release_monitor(&mut self, lock: Lock) -> u64 {
        let held = self.monitors.held.remove(&lock);
        held.map_or(0, |it| {
            self.note_unlock(lock);
            it.count
        })
    }

    pub(crate) fn holds_monitor(&self, object: Ref) -> bool {
        self.monitors.owner(self.lock_of(object)) == Some(self.thread.id)
    }

    pub(crate) fn not_the_owner(&mut self) -> Stop {
        self.raise_vaguely("java/lang/IllegalMonitorStateException")
    }

    /// Enters the monitor of the synchronized method that has just been called, or waits for it.
    pub(super) fn lock_method(&mut self) -> Run<()> {
        let method = self.running();
        let lock = match self.get(0).as_object() {
            Some(receiver) if !method.flags.is_static() => self.lock_of(receiver),
            _ => Lock::Class(method.class),
        };
        if self.enter_monitor(lock, 1)? {
            self.thread.locks.push(self.thread.depth(), lock);
            self.thread.pc += 1;
        }
        Ok(())
    }

    /// The running method is over, by a return or by an exception.
    pub(super) fn unlock_method(&mut self) {
        if let Some(lock) = self.thread.locks.pop(self.thread.depth()) {
            self.leave_monitor(lock);
        }
    }
}
