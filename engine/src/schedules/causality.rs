//! Which events of a run come before which in every schedule that does the same.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::ThreadId;
use sjvm::interleaving::{Events, Place, ThreadSet, Touch};
use smallvec::SmallVec;

pub struct Causality {
    threads: Vec<ThreadId>,
    /// For each event and thread, how many events of that thread it comes after, itself among them.
    clocks: Vec<u32>,
    width: usize,
    /// The pairs of events of which the later could have come first, to another effect.
    pub races: Vec<(usize, usize)>,
    /// For each event, whether it conflicts with one of another thread.
    pub is_contested: Vec<bool>,
}

#[derive(Default)]
struct History {
    write: Option<usize>,
    /// The last of each thread since then.
    reads: SmallVec<[usize; 2]>,
    /// Of a lock, the event in which it was last taken.
    acquisition: Option<usize>,
}

impl Causality {
    pub fn of(events: &Events) -> Self {
        let threads = Vec::from_iter(events.all.iter().map(|it| it.thread));
        let width = threads.iter().max().map_or(0, |it| it.index() + 1);
        let mut it = Self {
            clocks: vec![0; threads.len() * width],
            is_contested: vec![false; threads.len()],
            races: Vec::new(),
            threads,
            width,
        };
        let mut places = FxHashMap::<Place, History>::default();
        let (mut last, mut barrier) = (vec![None; width], None);
        for (at, event) in events.all.iter().enumerate() {
            let own = event.thread.index();
            if event.follows_all {
                last.iter()
                    .flatten()
                    .for_each(|&earlier| it.join(at, earlier));
            }
            (last[own].iter().chain(&barrier)).for_each(|&earlier| it.join(at, earlier));
            it.add_conflicts(events, at, &mut places);
            it.clocks[at * width + own] += 1;
            last[own] = Some(at);
            barrier = event.follows_all.then_some(at).or(barrier);
        }
        it
    }

    fn add_conflicts(
        &mut self,
        events: &Events,
        at: usize,
        places: &mut FxHashMap<Place, History>,
    ) {
        let event = &events.all[at];
        // Each with the event to go before, if this one is to come first.
        let mut rivals = SmallVec::<[(usize, usize); 4]>::new();
        for access in events.accesses(at) {
            let history = places.entry(access.place).or_default();
            let reads = history.reads.iter().filter(|_| access.changes());
            for &rival in history.write.iter().chain(reads) {
                if self.threads[rival] == event.thread {
                    continue;
                }
                // Before the end of a critical section it would only wait, unless it merely tries.
                let is_queued = access.touch == Touch::Acquire
                    && !event.is_attempt
                    && history.write == Some(rival);
                rivals.push((
                    rival,
                    history.acquisition.filter(|_| is_queued).unwrap_or(rival),
                ));
                let is_of_program = matches!(
                    access.place,
                    Place::Slot(_) | Place::Lock(_) | Place::Waiters(_)
                );
                self.is_contested[rival] |= is_of_program;
                self.is_contested[at] |= is_of_program;
            }
            if access.changes() {
                history.write = Some(at);
                history.reads.clear();
                history.acquisition = (access.touch == Touch::Acquire)
                    .then_some(at)
                    .or(history.acquisition);
            } else if history.write != Some(at) {
                history.reads.retain(|it| self.threads[*it] != event.thread);
                history.reads.push(at);
            }
        }
        rivals.sort_unstable_by_key(|it| (std::cmp::Reverse(it.0), it.1));
        for (rival, turning_point) in rivals {
            if !self.precedes(turning_point, at) {
                self.races.push((turning_point, at));
            }
            self.join(at, rival);
        }
    }

    fn clock(&self, event: usize) -> &[u32] {
        &self.clocks[event * self.width..][..self.width]
    }

    fn join(&mut self, event: usize, earlier: usize) {
        for thread in 0..self.width {
            let known = self.clocks[earlier * self.width + thread];
            let own = &mut self.clocks[event * self.width + thread];
            *own = known.max(*own);
        }
    }

    fn precedes(&self, earlier: usize, later: usize) -> bool {
        let thread = self.threads[earlier].index();
        self.clock(earlier)[thread] <= self.clock(later)[thread]
    }

    /// The threads that can go first, in place of a race's first event, so that its second comes before that.
    pub fn openers(&self, (first, second): (usize, usize)) -> ThreadSet {
        let (mut heads, mut openers) = (SmallVec::<[usize; 4]>::new(), ThreadSet::default());
        let between = (first + 1..second).filter(|&it| !self.precedes(first, it));
        for event in between.chain([second]) {
            if heads
                .iter()
                .all(|&it| self.threads[it] != self.threads[event])
            {
                if heads.iter().all(|&it| !self.precedes(it, event)) {
                    openers.insert(self.threads[event]);
                }
                heads.push(event);
            }
        }
        openers
    }

    /// The choices that do the same with the fewest switches.
    pub fn plainest_choices(&self) -> Vec<ThreadId> {
        let by_thread = (0..self.threads.len()).into_group_map_by(|&it| self.threads[it].index());
        let start = vec![0; self.width];
        let (mut seen, mut open) = (FxHashSet::default(), VecDeque::from([(start, Vec::new())]));
        // A turn that goes on for as long as it can is never worse than a shorter one.
        while let Some((done, choices)) = open.pop_front() {
            if choices.len() == self.threads.len() {
                return choices;
            }
            for thread in 0..self.width {
                let (mut done, mut choices) = (done.clone(), choices.clone());
                for &event in by_thread
                    .get(&thread)
                    .into_iter()
                    .flatten()
                    .skip(done[thread] as usize)
                {
                    let mut needs = self.clock(event).iter().enumerate();
                    if needs.any(|(other, &count)| other != thread && count > done[other]) {
                        break;
                    }
                    done[thread] += 1;
                    choices.push(self.threads[event]);
                }
                if seen.insert(done.clone()) {
                    open.push_back((done, choices));
                }
            }
        }
        self.threads.clone()
    }
}
