//! Runs threads in a given schedule, and lists their events. Memory is sequentially consistent.
//!
//! Another thread may go on only before an access to what is shared. An object is not shared until
//! the thread that made it writes to one that is. A thread that has to wait has read what it waits
//! for, and sleeps until that is written. So the order of conflicting accesses says all about a run.

mod diary;
mod events;
mod points;
mod spinning;
mod together;
mod turns;

use std::ops::Range;

use crate::machine::op::Op;
use crate::machine::thread::{State, Thread, ThreadId, Wait};
use crate::{Reason, Ref, Run, Vm};
use diary::Diary;
pub use diary::{Entry, Frame, Owner, Spot};
pub use events::{Access, Event, Events, Place, Schedule, Sleeper, ThreadSet, Touch};
use points::Point;
use spinning::Loops;
use together::Together;
pub use together::{CallEnd, Called, Ends, Invocation, Obstacle, Order};

/// The work of an op that may access what is shared, in steps.
const ACCESS_STEPS: usize = 4;

#[derive(Default)]
pub struct Interleaving {
    pub(super) is_on: bool,
    /// By op.
    points: Vec<Point>,
    /// All the rest starts afresh when the machine backtracks.
    schedule: Schedule,
    sleepers: Vec<Sleeper>,
    events: Events,
    diary: Option<Diary>,
    /// By thread.
    actors: Vec<Actor>,
    together: Together,
    /// The objects from here on were made by the running thread, which has not shared them.
    private_from: usize,
    /// The size of the heap when the threads began to run.
    start: usize,
    /// Whether the accesses of the last op count.
    is_watching: bool,
    /// How many accesses of the open event only say why its thread could go on.
    carried: usize,
    /// The events since the last switch.
    turn: u32,
    has_drawn: bool,
    /// The program has decided on an unstable value.
    has_guessed: bool,
}

#[derive(Default)]
struct Actor {
    /// What it made in earlier turns, and has not shared.
    private: Vec<Range<usize>>,
    loops: Loops,
    naps: u32,
    /// It goes on only when another thread starts or wakes it.
    is_asleep: bool,
    /// Its op has found a monitor taken.
    is_retrying: bool,
    is_weak: bool,
    /// Its last exception, and where that was first thrown.
    thrown_at: (Option<Ref>, Vec<Frame>),
}

impl Interleaving {
    fn has_accessed(&self) -> bool {
        let start = self.events.all.last().map_or(0, |it| it.accesses.start);
        self.events.accesses.len() > start + self.carried
    }

    fn note(&mut self, thread: ThreadId, place: Place, touch: Touch) {
        let private = &self.actors[thread.index()].private;
        let is_private =
            |slot| slot >= self.private_from || private.iter().any(|it| it.contains(&slot));
        if !matches!(place, Place::Slot(slot) if is_private(slot as usize)) {
            self.events.accesses.push(Access { place, touch });
        }
    }

    fn share_all(&mut self, thread: ThreadId, heap_size: usize) {
        self.private_from = heap_size;
        self.actors[thread.index()].private.clear();
    }
}

impl Vm<'_> {
    /// Has threads follow a schedule from the next backtrack on, which must go to where there was only
    /// one, or where they followed a schedule too. With none, they are watched for races again.
    pub fn follow_schedule(&mut self, schedule: Option<Schedule>) {
        let it = &mut self.threads.interleaving;
        (it.is_on, it.diary) = (schedule.is_some(), None);
        it.schedule = schedule.unwrap_or_default();
    }

    /// The schedule that it follows gets an entry for each event, which costs time.
    pub fn keep_diary(&mut self) {
        self.threads.interleaving.diary = Some(Diary::default());
    }

    /// Those since the last backtrack. Threads then go on in no given schedule.
    pub fn take_events(&mut self) -> (Events, Vec<Entry>) {
        if !self.threads.interleaving.events.is_redundant {
            self.end_event();
        }
        let it = &mut self.threads.interleaving;
        let entries = it.diary.take().map_or(Vec::new(), |it| it.entries);
        let events = std::mem::take(&mut it.events);
        it.schedule = Schedule::default();
        self.begin_events();
        (events, entries)
    }

    #[inline]
    pub fn is_interleaving(&self) -> bool {
        self.threads.interleaving.is_on && self.initialising == 0
    }

    #[cold]
    pub(super) fn restart_interleaving(&mut self) {
        let (it, size) = (&mut self.threads.interleaving, self.heap.size());
        it.actors.clear();
        it.actors
            .resize_with(self.threads.all.len().max(1), Actor::default);
        (it.private_from, it.start, it.together) = (size, size, Together::default());
        (it.has_drawn, it.has_guessed) = (false, false);
        // What they spun on is forgotten, and they will find it again.
        for thread in &mut self.threads.all {
            if let State::Waiting(Wait::Change, _) = thread.state {
                thread.state = State::Ready;
            }
        }
        self.begin_events();
    }

    /// The first is the test's own, and no choice.
    fn begin_events(&mut self) {
        let it = &mut self.threads.interleaving;
        it.sleepers.clone_from(&it.schedule.sleepers);
        (it.is_watching, it.carried, it.turn) = (false, 0, 0);
        it.events.accesses.clear();
        it.events.all.clear();
        it.events.is_redundant = false;
        it.events.all.push(Event {
            thread: ThreadId::MAIN,
            ready: ThreadSet::from_iter([ThreadId::MAIN]),
            follows_all: true,
            is_attempt: false,
            site: 0,
            accesses: 0..0,
        });
        if let Some(diary) = &mut it.diary {
            *diary = Diary::default();
            diary.entries.push(Entry::default());
        }
    }

    /// The running op reads or changes something that is no slot of the heap.
    #[inline]
    pub(crate) fn touch(&mut self, place: Place, touch: Touch) {
        if self.is_interleaving() && self.threads.are_several() {
            let (it, id) = (&mut self.threads.interleaving, self.thread.id);
            it.note(id, place, touch);
            it.actors[id.index()].loops.note(place, touch);
        }
    }

    pub(crate) fn touch_own_thread(&mut self) {
        self.touch(Place::Thread(self.thread.id), Touch::Write);
    }

    /// The running thread is about to start another.
    pub(super) fn share_with_new_thread(&mut self) -> Run<()> {
        if !self.threads.are_several() {
            self.threads.all.push(Thread::new(ThreadId::MAIN));
            self.threads.interleaving.start = self.heap.size();
            self.heap.watch(true);
        }
        let (it, count) = (&mut self.threads.interleaving, self.threads.all.len());
        if count == ThreadSet::CAPACITY {
            return Err(Reason::Threads.stop(format!("more than {count} threads")));
        }
        it.actors.resize_with(count + 1, Actor::default);
        it.actors[count] = Actor {
            is_asleep: true,
            ..Actor::default()
        };
        it.share_all(self.thread.id, self.heap.size());
        self.touch(Place::Starts, Touch::Write);
        self.touch(Place::Thread(ThreadId(count as u32)), Touch::Write);
        Ok(())
    }

    /// A call of the test's own thread is over, so no loop of the next is one that it was in.
    pub(super) fn leave_loops(&mut self) {
        self.threads.interleaving.actors[0].loops.forget();
    }

    /// Once all others have ended, the test's thread runs at full speed again.
    fn go_on_alone(&mut self) {
        if self.threads.all[1..]
            .iter()
            .all(|it| it.state == State::Ended)
        {
            self.threads.all.clear();
            self.heap.watch(false);
        }
    }

    /// What the hash of an object rests on, whichever thread is the first to ask for it.
    pub(crate) fn identity_in_any_schedule(&self, object: Ref) -> Option<u64> {
        let is_shared = self.thread.id == ThreadId::MAIN
            || (object.0 as usize) < self.threads.interleaving.start;
        (self.is_interleaving() && is_shared).then_some(!u64::from(object.0))
    }

    pub(crate) fn note_random_number(&mut self) {
        self.threads.interleaving.has_drawn = true;
    }

    pub(crate) fn note_unstable_decision(&mut self) {
        let running = self.linked.method_at(self.thread.pc);
        self.threads.interleaving.has_guessed |= running.is_some_and(|it| !self.is_jdk(it.class));
    }

    /// An exception is about to leave the running op.
    pub(crate) fn note_throw(&mut self, exception: Ref) {
        let at = self.thread.id.index();
        let actor = self.threads.interleaving.actors.get(at);
        if self.is_interleaving() && actor.is_some_and(|it| it.thrown_at.0 != Some(exception)) {
            self.threads.interleaving.actors[at].thrown_at =
                (Some(exception), self.frames_of(&self.thread));
        }
    }

    /// Runs on, and switches threads, until an op needs the general interpreter. Always returns false.
    pub(super) fn run_interleaved(&mut self) -> Run<bool> {
        if !self.threads.are_several() {
            self.run_fast(usize::MAX);
            return Ok(false);
        }
        loop {
            self.collect_accesses();
            if self.thread.state != State::Ready {
                self.can_give_way()?;
                self.take_next_turn()?;
                continue;
            }
            let point = self.run_to_stop();
            let it = &mut self.threads.interleaving;
            if !point.is_stop() {
                // The rest of a native may follow, and counts as part of its event.
                it.is_watching = matches!(self.linked.ops[self.thread.pc], Op::Exit);
                self.heap.mark();
                return Ok(false);
            }
            if point.is_shared
                && it.has_accessed()
                && !self.is_within_trusted_call()
                && self.can_give_way()?
            {
                self.take_next_turn()?;
            } else if self.prepare(point)? && !self.run_fast_for(1, usize::MAX) {
                return Ok(false);
            }
        }
    }

    fn run_to_stop(&mut self) -> Point {
        if self.threads.interleaving.points.len() < self.linked.ops.len() {
            self.extend_points();
        }
        let points = std::mem::take(&mut self.threads.interleaving.points);
        if !points[self.thread.pc].is_stop() {
            self.run_fast_until(usize::MAX, |pc| points[pc].is_stop());
            self.heap.drain_accesses(|_, _, _| {});
        }
        let point = points[self.thread.pc];
        self.threads.interleaving.points = points;
        point
    }

    /// Returns whether the op at a stop is to run now.
    fn prepare(&mut self, point: Point) -> Run<bool> {
        self.charge(ACCESS_STEPS)?;
        let (pc, at) = (self.thread.pc, self.thread.id.index());
        let actor = &mut self.threads.interleaving.actors[at];
        actor.is_weak |= point.is_weak;
        let is_again = std::mem::take(&mut actor.is_retrying) || self.thread.resumes.is_some();
        if point.is_shared && !self.threads.interleaving.has_accessed() {
            self.locate_event(point);
        }
        if let Some(end) = point.loop_end.filter(|_| !is_again) {
            self.visit_loop(end as usize);
            if self.thread.state != State::Ready {
                return Ok(false);
            }
        }
        if !is_again {
            self.count_visit();
        }
        self.heap.mark();
        self.threads.interleaving.is_watching = point.is_shared;
        self.thread.pc = pc + usize::from(point.is_skipped);
        Ok(!point.is_skipped)
    }

    fn locate_event(&mut self, point: Point) {
        let it = &mut self.threads.interleaving;
        if let Some(((linked, insn), event)) = self
            .linked
            .place(self.thread.pc)
            .zip(it.events.all.last_mut())
        {
            event.site = linked.method.fingerprint.wrapping_add(insn.into());
            let (caller, name) = (self.thread.pcs().nth(1).unwrap_or(0), &linked.method.name);
            if !it.points[caller].is_jdk
                && (!point.is_trusted || self.linked.is_entry(self.thread.pc))
            {
                event.is_attempt =
                    point.is_trusted && name.starts_with("try") && name != "tryOptimisticRead";
            }
        }
        self.locate_entry();
    }

    fn collect_accesses(&mut self) {
        let (it, id, size) = (
            &mut self.threads.interleaving,
            self.thread.id,
            self.heap.size(),
        );
        if !std::mem::take(&mut it.is_watching) {
            return self.heap.drain_accesses(|_, _, _| {});
        }
        let first = it.events.accesses.len();
        self.heap.drain_accesses(|slot, value, is_written| {
            it.actors[id.index()].loops.see(slot, value, is_written);
            it.note(
                id,
                Place::Slot(slot),
                if is_written {
                    Touch::Write
                } else {
                    Touch::Read
                },
            );
        });
        if it.events.accesses[first..].iter().any(|it| it.changes()) {
            it.share_all(id, size);
        }
    }
}
