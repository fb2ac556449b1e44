//! Finds the loops that only another thread can end, so that a thread waits and does not spin.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::events::{Place, Touch};
use crate::machine::thread::{State, Wait};
use crate::{Value, Vm};

/// A loop that looks at the clock lets this many nanoseconds pass at least.
const TICK: u64 = 1_000_000;
/// A longer way round, as through a cycle of nodes, is left to the limit on steps.
const LONGEST_PERIOD: u32 = 16;

/// What one thread has done since the oldest round that it may be repeating.
#[derive(Default)]
pub struct Loops {
    /// From the outermost that it is in.
    open: Vec<Round>,
    /// Each slot, what it held, and whether it was written.
    seen: Vec<(u32, Value, bool)>,
    /// The length of that when it last gave a lock up, and last read the clock.
    released_at: Option<usize>,
    timed_at: Option<usize>,
    /// What it waits for a change of.
    pub awaited: Vec<Place>,
}

/// A visit of a loop's head, which later ones are compared with.
struct Round {
    depth: usize,
    ops: std::ops::RangeInclusive<usize>,
    registers: u64,
    seen: usize,
    heap_size: usize,
    /// The visits since, and how many may pass. That doubles, as in Brent's search for a cycle.
    visits: u32,
    period: u32,
}

impl Loops {
    #[inline]
    pub fn see(&mut self, slot: u32, value: Value, is_written: bool) {
        if !self.open.is_empty() {
            self.seen.push((slot, value, is_written));
        }
    }

    pub fn note(&mut self, place: Place, touch: Touch) {
        let time = match (place, touch) {
            (_, Touch::Release) => &mut self.released_at,
            (Place::Clock, Touch::Read) => &mut self.timed_at,
            _ => return,
        };
        // Address 0 is null, and never changes.
        self.seen.push((0, Value::NULL, false));
        *time = Some(self.seen.len());
    }

    pub fn forget(&mut self) {
        self.open.clear();
        self.seen.clear();
        (self.released_at, self.timed_at) = (None, None);
    }
}

impl Vm<'_> {
    /// The running op is the head of a loop. Has the thread wait if its last rounds changed nothing.
    pub(super) fn visit_loop(&mut self, end: usize) {
        let at = self.thread.id.index();
        let mut loops = std::mem::take(&mut self.threads.interleaving.actors[at].loops);
        let (thread, depth) = (&self.thread, self.thread.depth());
        let pc_at = |at: usize| thread.frames.get(at).map_or(thread.pc, |it| it.pc as usize);
        let is_left = |it: &mut Round| it.depth > depth || !it.ops.contains(&pc_at(it.depth));
        while loops.open.pop_if(is_left).is_some() {}
        if loops.open.is_empty() {
            loops.forget();
        }
        let mut round = Round {
            depth,
            ops: thread.pc..=end,
            registers: self.digest_of_frame(),
            seen: loops.seen.len(),
            heap_size: self.heap.size(),
            visits: 0,
            period: 1,
        };
        match loops
            .open
            .pop_if(|it| (it.depth, &it.ops) == (depth, &round.ops))
        {
            Some(earlier)
                if earlier.registers == round.registers
                    && self.waits_for_change(&mut loops, &earlier) =>
            {
                loops.forget();
            }
            Some(mut earlier) if earlier.visits + 1 < earlier.period => {
                earlier.visits += 1;
                loops.open.push(earlier);
            }
            earlier => {
                round.period = earlier.map_or(1, |it| LONGEST_PERIOD.min(2 * it.period));
                loops.open.push(round);
            }
        }
        self.threads.interleaving.actors[at].loops = loops;
    }

    fn digest_of_frame(&self) -> u64 {
        let (mut hasher, thread) = (FxHasher::default(), &self.thread);
        thread.pcs().for_each(|it| it.hash(&mut hasher));
        let locals = self.linked.code_at(thread.pc).map_or(0, |it| it.0.locals);
        for value in &thread.registers[thread.base..][..locals.into()] {
            hasher.write_u64(value.bits);
        }
        hasher.finish()
    }

    fn waits_for_change(&mut self, loops: &mut Loops, since: &Round) -> bool {
        let is_since = |time: Option<usize>| time.is_some_and(|it| it > since.seen);
        // It lets others have a lock in each round, and would keep it from them if it waited here.
        if is_since(loops.released_at) && self.monitors.held_by(self.thread.id).next().is_some() {
            return false;
        }
        let older = loops.seen[since.seen..].iter();
        let older = older.filter(|it| (1..since.heap_size).contains(&(it.0 as usize)));
        let (mut own_writes, mut is_unchanged) = (FxHashSet::default(), true);
        loops.awaited.clear();
        for &(slot, value, is_written) in older {
            if own_writes.contains(&slot) {
                continue;
            } else if is_written {
                own_writes.insert(slot);
            }
            is_unchanged &= self.heap.peek(slot as usize).bits == { value.bits };
            loops.awaited.push(Place::Slot(slot));
        }
        let is_timed = is_since(loops.timed_at);
        loops.awaited.extend(is_timed.then_some(Place::Clock));
        for &place in &loops.awaited {
            self.threads
                .interleaving
                .note(self.thread.id, place, Touch::Read);
        }
        if is_unchanged {
            let time = self.threads.time;
            let deadline = time.now + TICK.max((time.now - time.test_began) / 4);
            self.thread.state = State::Waiting(Wait::Change, is_timed.then_some(deadline));
        }
        is_unchanged
    }
}
