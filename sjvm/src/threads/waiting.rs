//! Waiting and waking, on virtual time.
//!
//! A wait is either so short that a test may sit it out, or it never runs out on the SJVM.

use program::analysis::sides::describe;
use solver::{Relation, Sort};

use crate::machine::thread::{Lock, State, Time, Wait};
use crate::{Reason, Ref, Run, Stop, Value, Vm};

/// Times are in nanoseconds.
pub const MILLISECOND: u64 = 1_000_000;
/// How long a test may wait in all.
const PATIENCE: u64 = 5 * MILLISECOND;
/// No thread takes this long to do what takes it no virtual time.
pub const AMPLE: u64 = 1000 * MILLISECOND;

/// A number of units of so many nanoseconds.
#[derive(Clone, Copy)]
pub struct Span(pub Value, pub u64);

impl Time {
    fn patience_left(self) -> u64 {
        (self.test_began + PATIENCE).saturating_sub(self.now)
    }

    pub fn is_near(self, deadline: u64) -> bool {
        deadline <= self.now + self.patience_left()
    }

    pub fn advance_to(&mut self, deadline: u64) {
        self.now = self.now.max(deadline);
    }
}

impl Vm<'_> {
    /// The time that has passed in waits.
    pub(crate) fn virtual_time(&self) -> u64 {
        self.threads.time.now
    }

    /// Has the running op run again once the wait is over.
    pub(crate) fn wait_for(&mut self, wait: Wait, limit: Option<Span>) -> Run<()> {
        let deadline = limit.map(|it| self.deadline(wait, it)).transpose()?;
        self.refuse_in_region("a wait")?;
        if self.threads.are_several() && self.initialising == 0 {
            self.thread.state = State::Waiting(wait, deadline);
            return Ok(());
        }
        match deadline.filter(|&it| self.threads.time.is_near(it)) {
            Some(deadline) => self.threads.time.advance_to(deadline),
            None => return Err(self.endless_wait(deadline.is_some())),
        }
        Ok(())
    }

    /// The comparison is a fork, so that the solver can find a wait that a test can afford.
    fn deadline(&mut self, wait: Wait, Span(amount, unit): Span) -> Run<u64> {
        let time = self.threads.time;
        let bound = Value::concrete(time.patience_left() / unit);
        let is_long = self.check(Relation::Gt, Sort::Long, amount, bound);
        let mut nanos = amount.bits.saturating_mul(unit);
        if wait == Wait::Time && is_long {
            return Err(self.endless_wait(true));
        } else if wait == Wait::Time {
            // As older releases round a sleep.
            nanos = nanos.next_multiple_of(MILLISECOND);
        }
        Ok(time.now.saturating_add(nanos))
    }

    pub(super) fn endless_wait(&self, is_timed: bool) -> Stop {
        let called = self
            .call_into_jdk()
            .or_else(|| Some(self.stack().next()?.0));
        let called = called.map_or_else(String::new, |it| describe(self.program, it));
        Reason::Threads.stop(match is_timed {
            true => format!("a wait of over {} ms in {called}", PATIENCE / MILLISECOND),
            false => format!("an endless wait in {called}"),
        })
    }

    /// JDK 11 keeps the flag outside the object. `stillborn` is a field that it never uses.
    pub(crate) fn interrupt_flag(&self) -> &'static str {
        match self.program.jdk().major() {
            ..14 => "stillborn",
            _ => "interrupted",
        }
    }

    /// Unlike [`Self::is_interrupted`], this does not make the test depend on the flag.
    pub(crate) fn has_interrupted_itself(&self) -> bool {
        self.thread.object.is_some_and(|thread| {
            let flag = (self.program).find_field(self.heap.class_of(thread), self.interrupt_flag());
            flag.is_some_and(|it| {
                self.heap
                    .peek(thread.field(self.program.field(it).offset))
                    .bits
                    != 0
            })
        })
    }

    pub(crate) fn is_interrupted(&mut self) -> Run<bool> {
        // A proof, or a search that calls itself complete, must allow for a caller that is.
        self.events.read_surroundings = true;
        let Some(thread) = self.thread.object else {
            return Ok(false);
        };
        let flag = self.field(thread, self.interrupt_flag())?;
        Ok(self.pin(flag) != 0)
    }

    /// Gives a thread its permit.
    pub(crate) fn unpark(&mut self, thread: Ref) {
        if let Some(thread) = self.thread_of(thread) {
            thread.has_permit = true;
            if let State::Waiting(Wait::Permit, _) = thread.state {
                thread.state = State::Ready;
            }
        }
        self.offer_turn();
    }

    pub(crate) fn notify(&mut self, lock: Lock, wakes_all: bool) {
        let all = self.threads.several.iter_mut().flat_map(|it| &mut it.all);
        let is_waiting =
            |state| matches!(state, State::Waiting(Wait::Notification(it), _) if it == lock);
        let waiting = all.filter(|it| is_waiting(it.state));
        for thread in waiting.take(if wakes_all { usize::MAX } else { 1 }) {
            thread.state = State::Waiting(Wait::Monitor(lock), None);
        }
        self.offer_turn();
    }
}
