//! One schedule for each order of the conflicting events of a run, those with few preemptions first.
//!
//! This is dynamic partial-order reduction with source sets and sleep sets. No states are matched, and
//! the count of preemptions only orders the search: either, as a cut-off, would lose schedules.

mod causality;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use sjvm::ThreadId;
use sjvm::interleaving::{Events, Schedule, Sleeper, ThreadSet};

pub use causality::Causality;

/// The work of looking at one event, in the units of `Runner::work`.
pub const EVENT_WORK: u64 = 12;

/// A run, and one of its events.
type Position = (usize, usize);

/// A point at which more than one thread is tried.
struct Fork {
    /// With the threads that have been tried here.
    sleepers: Vec<Sleeper>,
    /// Those, and the ones that wait in the queue.
    covered: ThreadSet,
}

/// A run that parts from an earlier one.
#[derive(Default)]
struct Branch {
    origin: Option<Position>,
    preemptions: u32,
    /// From its origin on.
    choices: Vec<ThreadId>,
    /// As they are before its origin.
    sleepers: Vec<Sleeper>,
}

#[derive(Default)]
pub struct Schedules {
    branches: Vec<Branch>,
    forks: FxHashMap<Position, Fork>,
    /// By preemptions, and then by age.
    queue: BinaryHeap<Reverse<(u32, Position, ThreadId)>>,
}

impl Branch {
    fn start(&self) -> usize {
        self.origin.map_or(0, |it| it.1)
    }
}

impl Iterator for Schedules {
    type Item = Schedule;

    /// Its run has to be learned from before the next is asked for.
    fn next(&mut self) -> Option<Schedule> {
        if self.branches.is_empty() {
            self.branches.push(Branch::default());
            return Some(Schedule::default());
        }
        let Reverse((preemptions, origin, thread)) = self.queue.pop()?;
        let (mut choices, mut next) = (vec![thread; origin.1 + 1], Some(origin));
        while let Some((branch, end)) = next {
            let branch = &self.branches[branch];
            choices[branch.start()..end].copy_from_slice(&branch.choices[..end - branch.start()]);
            next = branch.origin;
        }
        let sleepers = self.forks[&origin].sleepers.clone();
        self.branches.push(Branch {
            origin: Some(origin),
            preemptions,
            choices: Vec::new(),
            sleepers: sleepers.clone(),
        });
        Some(Schedule { choices, sleepers })
    }
}

impl Schedules {
    pub fn is_exhausted(&self) -> bool {
        !self.branches.is_empty() && self.queue.is_empty()
    }

    /// Takes the run of the last schedule, and plans to turn each of its new races round.
    pub fn learn(&mut self, events: &Events) -> Causality {
        let (causality, last) = (Causality::of(events), self.branches.len() - 1);
        let branch = &mut self.branches[last];
        let start = branch.start();
        let Some(own) = events.all.get(start..).filter(|it| !it.is_empty()) else {
            return causality;
        };
        branch.choices = own.iter().map(|it| it.thread).collect();
        if let Some(fork) = branch.origin.and_then(|it| self.forks.get_mut(&it)) {
            fork.sleepers
                .push(Sleeper(own[0].thread, events.accesses(start).into()));
        }
        for &race in causality.races.iter().filter(|it| it.1 >= start) {
            self.turn_round(events, &causality, race);
        }
        causality
    }

    fn turn_round(&mut self, events: &Events, causality: &Causality, race: (usize, usize)) {
        let (at, openers) = (race.0, causality.openers(race));
        let ready = || {
            openers
                .iter()
                .filter(|&it| events.all[at].ready.contains(it))
        };
        // With none, the second event needs the first to wake its thread.
        let Some(thread) = ready().max_by_key(|&it| it == events.all[race.1].thread) else {
            return;
        };
        let mut owner = self.branches.len() - 1;
        while let Some((parent, _)) = self.branches[owner].origin.filter(|it| at <= it.1) {
            owner = parent;
        }
        let branch = &self.branches[owner];
        let fork = self.forks.entry((owner, at)).or_insert_with(|| {
            let mut sleepers = branch.sleepers.clone();
            for event in branch.start()..at {
                sleepers
                    .retain(|it| !it.is_woken_by(events.all[event].thread, events.accesses(event)));
            }
            sleepers.push(Sleeper(events.all[at].thread, events.accesses(at).into()));
            Fork {
                covered: sleepers.iter().map(|it| it.0).collect(),
                sleepers,
            }
        });
        if ready().all(|it| !fork.covered.contains(it)) {
            fork.covered.insert(thread);
            let preemptions =
                branch.preemptions + u32::from(preempts(events, causality, at, thread));
            self.queue.push(Reverse((preemptions, (owner, at), thread)));
        }
    }
}

/// A thread whose turn has had no conflict yet might as well not have had it.
fn preempts(events: &Events, causality: &Causality, at: usize, thread: ThreadId) -> bool {
    let running = events.all[at.saturating_sub(1)].thread;
    let mut turn = (0..at)
        .rev()
        .take_while(|&it| events.all[it].thread == running);
    running != thread
        && events.all[at].ready.contains(running)
        && turn.any(|it| causality.is_contested[it])
}
