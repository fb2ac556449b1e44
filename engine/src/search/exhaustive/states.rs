//! The states that are kept, by shape. A state is only ever subsumed by one that is no deeper.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use solver::{Solver, StateCondition};

use crate::harness::case::{Case, Step};
use crate::harness::shape::Digest;

/// States of different shards never meet, so shards take in new ones in parallel.
const SHARDS: usize = 64;

/// The calls that reach a state. Those before the last are often shared with its siblings.
pub struct History {
    pub prefix: Arc<Case>,
    pub last: Step,
}

pub struct State {
    /// `None` if the shape says everything.
    pub condition: Option<Box<StateCondition>>,
    /// `None` once it is extended, or if it never will be.
    pub history: Option<Box<History>>,
    /// Whether it counts as a state of the class, as one without a receiver does not.
    pub is_counted: bool,
    /// Counts the tasks of all rounds, then the finds of one task.
    pub order: (u32, u32),
}

impl State {
    fn subsumes(&self, solver: &mut Solver, narrow: Option<&StateCondition>) -> bool {
        match (&self.condition, narrow) {
            (Some(wide), Some(narrow)) => solver.subsumes(wide, narrow),
            _ => true,
        }
    }
}

/// The states of one shape, in order.
type Bucket = SmallVec<[State; 1]>;
type Shard = FxHashMap<Digest, Bucket>;

pub struct States(Vec<Shard>);

/// What one task found.
pub struct Found(Vec<Shard>);

fn shard_of(shape: Digest) -> usize {
    (shape >> 64) as usize % SHARDS
}

fn empty_shards() -> Vec<Shard> {
    (0..SHARDS).map(|_| Shard::default()).collect()
}

fn any_subsumes(
    shards: &[Shard],
    solver: &mut Solver,
    shape: Digest,
    condition: Option<&StateCondition>,
) -> bool {
    let mut bucket = shards[shard_of(shape)].get(&shape).into_iter().flatten();
    bucket.any(|known| known.subsumes(solver, condition))
}

impl Found {
    pub fn new() -> Self {
        Self(empty_shards())
    }

    pub fn insert(&mut self, shape: Digest, state: State) {
        self.0[shard_of(shape)]
            .entry(shape)
            .or_default()
            .push(state);
    }
}

impl States {
    pub fn new() -> Self {
        Self(empty_shards())
    }

    /// Whether a kept state, or one that this task found, allows all that a state does.
    pub fn subsume(
        &self,
        found: &Found,
        solver: &mut Solver,
        shape: Digest,
        condition: Option<&StateCondition>,
    ) -> bool {
        any_subsumes(&found.0, solver, shape, condition)
            || any_subsumes(&self.0, solver, shape, condition)
    }

    /// Takes in the finds of a round, in task order. `level` and `round` are the numbers of the
    /// first task of each.
    pub fn absorb<'s>(
        &mut self,
        finds: Vec<Found>,
        (level, round): (u32, u32),
        new_solver: impl Fn() -> Solver<'s> + Sync,
    ) {
        let mut by_shard: Vec<Vec<Shard>> = (0..SHARDS).map(|_| Vec::new()).collect();
        for Found(shards) in finds {
            let filled = by_shard
                .iter_mut()
                .zip(shards)
                .filter(|it| !it.1.is_empty());
            filled.for_each(|(all, shard)| all.push(shard));
        }
        let absorb = |(kept, finds): (&mut Shard, Vec<Shard>)| {
            for (shape, states) in finds.into_iter().flatten() {
                let bucket = kept.entry(shape).or_default();
                // Its own solver makes the answers independent of the order of the shapes.
                let mut solver = None;
                for state in states {
                    if bucket.is_empty() {
                        bucket.push(state);
                    } else if state.condition.is_some() {
                        let solver = solver.get_or_insert_with(&new_solver);
                        admit(bucket, state, (level, round), solver);
                    }
                }
            }
        };
        self.0.par_iter_mut().zip(by_shard).for_each(absorb);
    }

    /// The histories that are not extended yet, in the order in which they were found.
    pub fn take_frontier(&mut self) -> impl Iterator<Item = Box<History>> + use<> {
        let take = |state: &mut State| Some((state.order, state.history.take()?));
        let mut frontier: Vec<_> = (self.0.par_iter_mut())
            .flat_map_iter(|shard| shard.values_mut().flatten().filter_map(take))
            .collect();
        frontier.par_sort_unstable_by_key(|(order, _)| *order);
        frontier.into_iter().map(|(_, history)| history)
    }

    pub fn count(&self) -> u64 {
        let all = self.0.iter().flat_map(Shard::values).flatten();
        all.filter(|state| state.is_counted).count() as u64
    }
}

/// Keeps a state unless one of this round subsumes it, and drops those of its level that it does.
fn admit(bucket: &mut Bucket, state: State, (level, round): (u32, u32), solver: &mut Solver) {
    let mut recent = bucket.iter().rev().take_while(|it| it.order.0 >= round);
    if !recent.any(|known| known.subsumes(solver, state.condition.as_deref())) {
        bucket.retain(|it| it.order.0 < level || !state.subsumes(solver, it.condition.as_deref()));
        bucket.push(state);
    }
}
