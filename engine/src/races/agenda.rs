//! The scenarios that are still to be tried, the likeliest first. They are made only when they are next.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::grafting::{self, Likeness};
use super::operations::Operations;
use super::scenario::Scenario;
use crate::catalog::InvokableId;
use crate::harness::case::Case;

pub const MAX_CALLS: usize = 4;
const MAX_THREADS: usize = 3;
const MAX_SAMPLES: usize = 24;

/// Each with what it adds to a rank.
const LIKENESSES: [(Likeness, u32); 8] = [
    (Likeness::Alike, 0),
    (Likeness::SameKey, 0),
    (Likeness::Swapped, 0),
    (Likeness::Near, 1),
    (Likeness::Apart, 1),
    (Likeness::Own, 1),
    (Likeness::WithHistory, 2),
    (Likeness::Far, 2),
];
/// What it adds if the graphs see no conflict. They know neither locks nor all of the library.
const NO_CONFLICT: u32 = 3;

/// A scenario that is next to be tried.
#[derive(Clone)]
pub struct Item {
    pub scenario: Arc<Scenario>,
    pub rank: u32,
    /// How often the work has run out on it.
    pub tries: u32,
    /// How often its set-up has grown, or its arguments were solved for.
    pub generation: u32,
}

/// Where a scenario gets one more call.
#[derive(Clone, Copy)]
enum Spot {
    SetUp,
    /// With the thread, which may be a new one, and the position among its calls.
    Thread(usize, usize),
}

enum Idea {
    Ready(Item),
    /// A sample beside each that came before it and has this rank, if the graphs say so of a conflict.
    Pairs {
        sample: usize,
        other_rank: u32,
        likeness: Likeness,
        is_conflict: bool,
    },
    /// A scenario with one more call, of each operation.
    Grown {
        base: Item,
        spot: Spot,
        likeness: Likeness,
    },
}

struct Sample {
    case: Case,
    operation: InvokableId,
    rank: u32,
}

#[derive(Default)]
pub struct Agenda {
    samples: Vec<Sample>,
    by_operation: IndexMap<InvokableId, Vec<usize>>,
    /// By rank and age, each with the number of its calls.
    ideas: BTreeMap<(u32, u64), (usize, Idea)>,
    /// What the last of those has become.
    ready: std::collections::VecDeque<Item>,
    added: u64,
    made: FxHashSet<u64>,
}

impl Agenda {
    /// Takes a case that ends in an operation.
    pub fn add_sample(&mut self, case: Case, rank: u32) {
        let operation = case.steps[case.len() - 1].call;
        let own = self.by_operation.entry(operation).or_default();
        if own.len() >= MAX_SAMPLES || own.iter().any(|&it| self.samples[it].case == case) {
            return;
        }
        let (sample, rank) = (self.samples.len(), rank + own.len() as u32 / 4);
        own.push(sample);
        self.samples.push(Sample {
            case,
            operation,
            rank,
        });
        let ranks = std::collections::BTreeSet::from_iter(self.samples.iter().map(|it| it.rank));
        for (other_rank, (likeness, cost), is_conflict) in
            itertools::iproduct!(ranks, LIKENESSES, [true, false])
        {
            let rank = rank.max(other_rank)
                + 2 * rank.min(other_rank)
                + cost
                + if is_conflict { 0 } else { NO_CONFLICT };
            self.add(
                rank,
                2,
                Idea::Pairs {
                    sample,
                    other_rank,
                    likeness,
                    is_conflict,
                },
            );
        }
    }

    pub fn has_sample(&self, operation: InvokableId) -> bool {
        self.by_operation.contains_key(&operation)
    }

    fn add(&mut self, rank: u32, calls: usize, idea: Idea) {
        self.added += 1;
        self.ideas.insert((rank, self.added), (calls, idea));
    }

    /// For one that has been taken before.
    pub fn put_back(&mut self, item: Item) {
        self.add(item.rank, item.scenario.call_count(), Idea::Ready(item));
    }

    pub fn add_if_new(&mut self, item: Item) {
        if self.made.insert(FxBuildHasher.hash_one(&item.scenario)) {
            self.put_back(item);
        }
    }

    /// Plans the scenarios that have one more call than this, before its threads or on one of them.
    pub fn grow(&mut self, base: &Item, grows_set_up: bool) {
        let (threads, calls) = (&base.scenario.threads, base.scenario.call_count());
        let mut spots = Vec::from_iter(grows_set_up.then_some((Spot::SetUp, 3, calls)));
        for thread in (0..MAX_THREADS.min(threads.len() + 1)).filter(|_| calls < MAX_CALLS) {
            let length = threads.get(thread).map_or(0, Vec::len);
            let positions = (0..=length).filter(|&it| calls == 2 || it == length);
            spots.extend(
                positions.map(|it| (Spot::Thread(thread, it), 4 * (calls as u32 - 1), calls + 1)),
            );
        }
        for ((spot, cost, calls), likeness) in
            itertools::iproduct!(spots, [Likeness::Alike, Likeness::Near])
        {
            let rank = base.rank + cost + u32::from(likeness == Likeness::Near);
            self.add(
                rank,
                calls,
                Idea::Grown {
                    base: base.clone(),
                    spot,
                    likeness,
                },
            );
        }
    }

    /// Of the scenarios that are left, the fewest calls that one has.
    pub fn fewest_calls(&self) -> Option<usize> {
        let ready = self.ready.iter().map(|it| it.scenario.call_count());
        self.ideas.values().map(|it| it.0).chain(ready).min()
    }

    pub fn is_empty(&self) -> bool {
        self.ideas.is_empty() && self.ready.is_empty()
    }

    pub fn next(&mut self, operations: &Operations) -> Option<Item> {
        loop {
            if let Some(item) = self.ready.pop_front() {
                return Some(item);
            }
            let ((rank, _), (_, idea)) = self.ideas.pop_first()?;
            let (scenarios, generation) = match idea {
                Idea::Ready(item) => return Some(item),
                Idea::Pairs {
                    sample,
                    other_rank,
                    likeness,
                    is_conflict,
                } => (
                    self.pairs(operations, sample, (other_rank, is_conflict), likeness),
                    0,
                ),
                Idea::Grown {
                    base,
                    spot,
                    likeness,
                } => (
                    self.grown(operations, &base.scenario, spot, likeness),
                    base.generation + 1,
                ),
            };
            let tidied = scenarios.iter().filter_map(|it| operations.tidied(it));
            for scenario in tidied.map(Arc::new) {
                if self.made.insert(FxBuildHasher.hash_one(&scenario)) {
                    let item = Item {
                        scenario,
                        rank,
                        tries: 0,
                        generation,
                    };
                    self.ready.push_back(item);
                }
            }
        }
    }

    fn pairs(
        &self,
        operations: &Operations,
        sample: usize,
        (rank, is_conflict): (u32, bool),
        likeness: Likeness,
    ) -> Vec<Scenario> {
        let own = &self.samples[sample];
        let is_wanted = |it: &&Sample| {
            it.rank == rank && operations.conflict(own.operation, it.operation) == is_conflict
        };
        let pair = |(host, guest): (&Sample, &Sample)| {
            let mut scenario = Scenario::of(&host.case);
            let call = grafting::add_call(operations, &mut scenario, &guest.case, likeness)?;
            scenario.threads.push(vec![call]);
            Some(scenario)
        };
        let others = self.samples[..=sample].iter().filter(is_wanted);
        others
            .flat_map(|other| [(own, other), (other, own)])
            .filter_map(pair)
            .collect()
    }

    fn grown(
        &self,
        operations: &Operations,
        base: &Scenario,
        spot: Spot,
        likeness: Likeness,
    ) -> Vec<Scenario> {
        let is_wanted = |operation| {
            operations.writes(operation) || (base.call_count() == 2 && !matches!(spot, Spot::SetUp))
        };
        let grow = |samples: &Vec<usize>| {
            let mut scenario = base.clone();
            let call = grafting::add_call(
                operations,
                &mut scenario,
                &self.samples[samples[0]].case,
                likeness,
            )?;
            match spot {
                Spot::SetUp => scenario.before.steps.push(call),
                Spot::Thread(thread, _) if thread == scenario.threads.len() => {
                    scenario.threads.push(vec![call])
                }
                Spot::Thread(thread, position) => scenario.threads[thread].insert(position, call),
            }
            Some(scenario)
        };
        self.by_operation
            .iter()
            .filter(|it| is_wanted(*it.0))
            .filter_map(|it| grow(it.1))
            .collect()
    }
}
