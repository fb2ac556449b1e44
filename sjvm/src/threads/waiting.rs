//! Waiting and waking, on virtual time.
//!
//! A wait is either so short that a test may sit it out, or so long that it never runs out during
//! one. Anything between depends on the speed of the machine, and ends the path.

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

    /// What earlier tests and initialisers have waited does not count against the next.
    pub fn begin_test(&mut self) {
        self.threads.time.test_began = self.threads.time.now;
    }

    /// Has the running op run again once the wait is over.
    pub(crate) fn wait_for(&mut self, wait: Wait, limit: Option<Span>) -> Run<()> {
        let deadline = limit.map(|it| self.deadline(it)).transpose()?;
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

    /// The comparisons are forks, so that the solver can find a wait that a test can afford.
    fn deadline(&mut self, Span(amount, unit): Span) -> Run<u64> {
        let time = self.threads.time;
        let mut exceeds = |nanos: u64| {
            let bound = Value::concrete(nanos / unit);
            self.check(Relation::Gt, Sort::Long, amount, bound)
        };
        if exceeds(time.patience_left()) && !exceeds(AMPLE - 2 * PATIENCE) {
            return Err(self.endless_wait(true));
        }
        Ok(time.now.saturating_add(amount.bits.saturating_mul(unit)))
    }

    pub(super) fn endless_wait(&self, is_timed: bool) -> Stop {
        let in_jdk = self.stack().take_while(|it| self.is_jdk(it.0.class));
        let called = in_jdk.last().or_else(|| self.stack().next());
        let called = called.map_or_else(String::new, |it| describe(self.program, it.0));
        Reason::Threads.stop(match is_timed {
            true => format!("a wait of over {} ms in {called}", PATIENCE / MILLISECOND),
            false => format!("a deadlock in {called}"),
        })
    }

    /// JDK 11 keeps the flag outside the object. `stillborn` is a field that it never uses.
    pub(crate) fn interrupt_flag(&self) -> &'static str {
        match self.program.jdk().major() {
            ..14 => "stillborn",
            _ => "interrupted",
        }
    }

    pub(crate) fn is_interrupted(&mut self) -> Run<bool> {
        // A proof must allow for a caller that is.
        self.events.read_surroundings |= self.settings.notes_premises;
        let Some(thread) = self.thread.object else {
            return Ok(false);
        };
        let flag = self.field(thread, self.interrupt_flag())?;
        Ok(self.pin(flag) != 0)
    }

    /// Gives a thread its permit. An interrupt also ends its sleep, or its wait for a notification.
    pub(crate) fn unpark(&mut self, thread: Ref, interrupts: bool) {
        if let Some(thread) = self.thread_of(thread) {
            thread.has_permit = true;
            thread.state = match thread.state {
                State::Waiting(Wait::Permit, _) => State::Ready,
                State::Waiting(Wait::Time | Wait::Notification(_), _) if interrupts => State::Ready,
                state => state,
            };
        }
        self.offer_turn();
    }

    /// Java leaves open which thread a `notify` wakes, so the worlds differ on it.
    pub(crate) fn notify(&mut self, lock: Lock, wakes_all: bool) {
        let all = self.threads.several.iter_mut().flat_map(|it| &mut it.all);
        let is_waiting =
            |state| matches!(state, State::Waiting(Wait::Notification(it), _) if it == lock);
        let mut waiting = Vec::from_iter(all.filter(|it| is_waiting(it.state)));
        if self.settings.world % 2 == 1 {
            waiting.reverse();
        }
        let count = if wakes_all { waiting.len() } else { 1 };
        for thread in waiting.into_iter().take(count) {
            thread.state = State::Waiting(Wait::Monitor(lock), None);
        }
        self.offer_turn();
    }
}
