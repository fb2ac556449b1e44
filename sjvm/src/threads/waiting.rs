//! Waiting and waking, on virtual time.
//!
//! A wait is either so short that a test may sit it out, or it never runs out on the SJVM.

use program::analysis::sides::describe;
use solver::{Relation, Sort};

use super::Threads;
use super::interleaving::{Place, Touch};
use crate::machine::stop::{ENDLESS_WAIT, LONG_WAIT};
use crate::machine::thread::{Lock, State, Thread, Time, Wait};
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

impl Threads {
    /// A scenario of several threads runs a few times on a real JVM, and a suite again and again.
    fn patience(&self) -> u64 {
        if self.interleaving.is_on {
            AMPLE
        } else {
            PATIENCE
        }
    }

    fn patience_left(&self) -> u64 {
        (self.time.test_began + self.patience()).saturating_sub(self.time.now)
    }

    pub(super) fn is_near(&self, deadline: u64) -> bool {
        deadline <= self.time.now + self.patience_left()
    }
}

impl Time {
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
            if !self.passes_at_once(wait, deadline) {
                self.thread.state = State::Waiting(wait, deadline);
            }
            return Ok(());
        }
        match deadline.filter(|&it| self.threads.is_near(it)) {
            Some(deadline) => self.threads.time.advance_to(deadline),
            None => return Err(self.endless_wait(deadline.is_some())),
        }
        Ok(())
    }

    /// The comparison is a fork, so that the solver can find a wait that a test can afford.
    fn deadline(&mut self, wait: Wait, Span(amount, unit): Span) -> Run<u64> {
        let time = self.threads.time;
        let bound = Value::concrete(self.threads.patience_left() / unit);
        let is_long = self.check(Relation::Gt, Sort::Long, amount, bound);
        let mut nanos = amount.bits.saturating_mul(unit);
        if wait == Wait::Time && is_long && !self.is_interleaving() {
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
            true => format!(
                "{LONG_WAIT} {} ms in {called}",
                self.threads.patience() / MILLISECOND
            ),
            false => format!("{ENDLESS_WAIT} in {called}"),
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
            let id = thread.id;
            self.touch(Place::Thread(id), Touch::Write);
        }
        self.offer_turn();
    }

    /// Ends the sleep or the wait of a thread whose flag has been set.
    pub(crate) fn interrupt(&mut self, object: Ref) {
        self.unpark(object);
        if let Some(thread) = self.thread_of(object)
            && let State::Waiting(wait @ (Wait::Notification(_) | Wait::Time), _) = thread.state
        {
            (thread.state, thread.is_cut_short) = (State::Ready, true);
            if let Wait::Notification(lock) = wait {
                self.touch(Place::Waiters(lock), Touch::Write);
            }
        }
    }

    /// Has the running thread give a monitor up, and wait for a notification.
    pub(crate) fn await_notification(&mut self, lock: Lock, limit: Option<Span>) -> Run<()> {
        self.touch(Place::Waiters(lock), Touch::Write);
        // The end of a thread takes no monitor here, so it may have come since the last look.
        let has_ended =
            |it: &Thread| it.state == State::Ended && it.object.map(Lock::Object) == Some(lock);
        if !self.all_threads().any(has_ended) {
            self.wait_for(Wait::Notification(lock), limit)?;
        }
        let last = self.all_threads().map(|it| it.place_in_line).max();
        self.thread.place_in_line = last.unwrap_or(0) + 1;
        self.thread.resumes = Some(self.release_monitor(lock));
        Ok(())
    }

    /// As HotSpot does, `notify` takes the thread that has waited longest.
    pub(crate) fn notify(&mut self, lock: Lock, wakes_all: bool) {
        self.touch(Place::Waiters(lock), Touch::Write);
        let is_waiting =
            |state| matches!(state, State::Waiting(Wait::Notification(it), _) if it == lock);
        let waiting = self.all_threads().filter(|it| is_waiting(it.state));
        let mut waiting = Vec::from_iter(waiting.map(|it| (it.place_in_line, it.id)));
        waiting.sort_unstable();
        for (_, id) in waiting
            .into_iter()
            .take(if wakes_all { usize::MAX } else { 1 })
        {
            self.thread_mut(id).state = match self.monitors.is_free(lock) {
                true => State::Ready,
                false => State::Waiting(Wait::Monitor(lock), None),
            };
            self.touch(Place::Thread(id), Touch::Write);
        }
        self.offer_turn();
    }
}
