//! Ends an event, wakes the threads that waited for it, and chooses the next.

use super::events::{Access, Event, Place, ThreadSet, Touch};
use crate::machine::thread::{State, ThreadId, Wait};
use crate::{Reason, Run, Vm};

/// After so many events in a row a thread gives way, since it may be spinning.
const LONGEST_TURN: u32 = 4000;
/// So many sleeps of a thread pass at once. Later ones last until no other thread can go on.
const NAPS: u32 = 3;

impl Vm<'_> {
    pub(super) fn take_next_turn(&mut self) -> Run<()> {
        self.end_event();
        let mut ready = self.ready_threads();
        let follows_all = ready.is_empty();
        if follows_all {
            self.end_standstill()?;
            ready = self.ready_threads();
        }
        let Some(thread) = self.next_thread(ready) else {
            self.threads.interleaving.events.is_redundant = true;
            return Err(Reason::Threads.stop("a schedule that has run before"));
        };
        let it = &mut self.threads.interleaving;
        let start = it.events.accesses.len();
        it.events.all.push(Event {
            thread,
            ready,
            follows_all,
            is_attempt: false,
            site: 0,
            accesses: start..start,
        });
        it.turn = if thread == self.thread.id {
            it.turn + 1
        } else {
            0
        };
        if thread != self.thread.id {
            let size = self.heap.size();
            let left = std::mem::replace(&mut it.private_from, size)..size;
            it.actors[self.thread.id.index()].private.push(left);
            self.switch_to(thread);
        }
        // What has woken or started it comes before.
        if std::mem::take(&mut self.threads.interleaving.actors[thread.index()].is_asleep) {
            self.touch(Place::Thread(thread), Touch::Read);
            self.threads.interleaving.carried = 1;
        }
        if self.threads.interleaving.together.admit(thread) {
            self.touch(Place::Order, Touch::Acquire);
            self.threads.interleaving.carried += 1;
        }
        self.begin_entry();
        Ok(())
    }

    pub(super) fn end_event(&mut self) {
        let (it, id) = (&mut self.threads.interleaving, self.thread.id);
        let actor = &mut it.actors[id.index()];
        match self.thread.state {
            State::Waiting(Wait::Monitor(lock), _) => {
                actor.is_retrying = true;
                it.note(id, Place::Lock(lock), Touch::Read);
            }
            State::Waiting(Wait::Notification(_) | Wait::Permit, _) => {
                actor.is_asleep = true;
                actor.loops.forget();
            }
            State::Waiting(Wait::Time | Wait::Change, _) => actor.is_asleep = true,
            _ => {}
        }
        if self.thread.state != State::Ready && it.together.dismiss(id) {
            it.note(id, Place::Order, Touch::Release);
        }
        it.carried = 0;
        let number = it.events.all.len();
        let start = it.events.all[number - 1].accesses.start;
        for thread in &mut self.threads.all {
            let wakes = |access: &Access| match thread.state {
                State::Waiting(Wait::Monitor(lock), _) => access.place == Place::Lock(lock),
                State::Waiting(Wait::Change, _) => {
                    (it.actors[thread.id.index()].loops.awaited).contains(&access.place)
                }
                _ => false,
            };
            let mut changes = it.events.accesses[start..].iter().filter(|it| it.changes());
            if thread.state != State::Ready && changes.any(wakes) {
                if let State::Waiting(Wait::Change, _) = thread.state {
                    it.note(id, Place::Thread(thread.id), Touch::Write);
                }
                thread.state = State::Ready;
            }
        }
        it.events.all[number - 1].accesses.end = it.events.accesses.len();
        let accesses = it.events.accesses(number - 1);
        it.actors[id.index()].is_weak |= it.events.ends_in_failed_attempt();
        if number >= it.schedule.choices.len() {
            it.sleepers.retain(|it| !it.is_woken_by(id, accesses));
        }
        self.end_entry();
    }

    fn ready_threads(&self) -> ThreadSet {
        let ready = self.all_threads().filter(|it| it.state == State::Ready);
        ready
            .map(|it| it.id)
            .filter(|&it| !self.threads.interleaving.together.holds_back(it))
            .collect()
    }

    /// `None` if only sleepers are ready.
    fn next_thread(&mut self, ready: ThreadSet) -> Option<ThreadId> {
        let (it, running) = (&mut self.threads.interleaving, self.thread.id);
        let number = it.events.all.len();
        match it.schedule.choices.get(number) {
            Some(&thread) if ready.contains(thread) => return Some(thread),
            // It was made for other arguments.
            Some(_) => it.schedule.choices.truncate(number),
            None => {}
        }
        let awake = || (ready.iter()).filter(|&id| it.sleepers.iter().all(|it| it.0 != id));
        let preferred = match it.turn % LONGEST_TURN == LONGEST_TURN - 1 {
            true => awake().find(|&it| it > running),
            false => awake().find(|&it| it == running),
        };
        preferred.or(awake().next())
    }

    /// Time passes only now, so that no time-out runs out while the thread that it waits for can go on.
    fn end_standstill(&mut self) -> Run<()> {
        let deadlines = self
            .all_threads()
            .filter_map(|it| Some((it.deadline()?, it.id)));
        let due = deadlines.min().filter(|it| self.threads.is_near(it.0));
        let is_watching =
            self.thread_mut(ThreadId::MAIN).state == State::Waiting(Wait::Others, None);
        let together = &mut self.threads.interleaving.together;
        let due = due.filter(|_| !is_watching || together.is_under_way());
        if (due.is_none() || together.is_impatient()) && self.overtake() {
            return Ok(());
        }
        let thread = match due {
            Some((deadline, thread)) => {
                self.threads.time.advance_to(deadline);
                self.threads.interleaving.together.has_timed_out = true;
                thread
            }
            None if is_watching => ThreadId::MAIN,
            None => return Err(self.standstill()),
        };
        self.thread_mut(thread).state = State::Ready;
        Ok(())
    }

    /// Whether a sleep is over at once, so that the other threads may be slower or faster than it.
    pub(in crate::threads) fn passes_at_once(&mut self, wait: Wait, deadline: Option<u64>) -> bool {
        let is_short = deadline.filter(|&it| wait == Wait::Time && self.threads.is_near(it));
        let Some(deadline) = is_short.filter(|_| self.is_interleaving()) else {
            return false;
        };
        let naps = &mut self.threads.interleaving.actors[self.thread.id.index()].naps;
        *naps += 1;
        if *naps > NAPS {
            self.touch_own_thread();
            return false;
        }
        self.threads.time.advance_to(deadline);
        self.touch(Place::Clock, Touch::Write);
        true
    }
}
