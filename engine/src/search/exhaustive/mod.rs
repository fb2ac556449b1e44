//! The search of everything up to a number of calls, with or without state matching.

mod forward;
mod states;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use program::Field;
use serde::{Deserialize, Serialize};
use solver::{Deadline, Solver};

use super::calls::{Bounds, CallSearch, Inputs, Scope, ValuePool};
use super::candidates::Backlog;
use super::{Options, Search};
use crate::harness::Subject;
use crate::harness::runner::Runner;
use crate::paths::completeness::{Completeness, Cut, Doubts};
use forward::Forward;

const UNMATCHED_TASKS: usize = 16;
const UNMATCHED_WORK: u64 = 2_000_000;
/// A sample needs only the calls that make a method's arguments, and the method's own.
const SAMPLE_CALLS: usize = 3;
const SAMPLE_WORK: u64 = 400_000;

/// Which states count as the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prune {
    /// None do: this is Candidate Sequence Search with its reductions.
    None,
    /// Equal heaps up to isomorphism, with these values as inputs.
    Concrete(ValuePool),
    /// Isomorphic heaps, where the constraints of one imply those of the other.
    Symbolic,
}

impl Prune {
    fn pool(&self) -> Option<ValuePool> {
        match self {
            Self::Concrete(pool) => Some(pool.clone()),
            Self::None | Self::Symbolic => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Extent {
    pub max_calls: usize,
    pub prune: Prune,
    /// Whether only the methods under test are called on the receiver.
    pub only_targets: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub states: u64,
    /// The report has a field of this name in every mode.
    #[serde(skip)]
    pub paths: u64,
    /// The candidates that were explored, if states are not matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequences: Option<u64>,
    pub complete: bool,
    pub leaves: Leaves,
    /// What some path took for granted that need not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

/// The leaves of constraint trees by kind, and what else kept a search from seeing everything.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Leaves {
    /// A call returned or threw.
    pub terminal: u64,
    pub infeasible: u64,
    /// The solver gave no answer.
    pub unknown: u64,
    /// A bound was reached first.
    pub unexplored: u64,
    /// Paths that ended early, lost part of their condition, or rest on an unstable value or on
    /// an input of bounded length.
    pub cut: u64,
    pub pinned: u64,
    /// Solved inputs that took another path than the one that they were solved for.
    pub strayed: u64,
}

pub struct Exhaustive<'p> {
    rounds: Rounds,
    method: Method<'p>,
    completeness: Completeness,
    /// Whether the reductions rest on graphs that may lack an edge.
    may_miss_flows: bool,
    /// A round has begun and not ended. Its part of the backlog is lost if it was cut short.
    is_in_round: bool,
}

enum Method<'p> {
    Unmatched(Backlog<'p>),
    Matched(Forward),
}

/// What the tasks of every round explore with.
struct Rounds {
    scope: Arc<Scope>,
    options: Options,
    pool: Option<ValuePool>,
    bounds: Bounds,
    cache: solver::Cache,
}

/// The candidates of an exhaustive search for one method.
pub fn candidates<'g>(
    subject: &'g Subject,
    scope: &Scope,
    target: seqgen::InvokableId,
) -> seqgen::Search<'g> {
    let search = seqgen::Search::new(&subject.catalog.graphs, target);
    let search = search.only(|call| scope.calls.contains(&call));
    match scope.is_on_receiver(target) && !scope.takes_instances {
        true => search.one_receiver(),
        false => search,
    }
}

fn backlog<'p>(subject: &'p Subject, options: &Options, scope: &Scope) -> Backlog<'p> {
    let mut backlog = Backlog::new(options.reductions);
    let max_length = scope.max_calls + usize::from(scope.has_receiver());
    for target in subject.catalog.targets() {
        backlog.add(target, candidates(subject, scope, target), max_length);
    }
    backlog
}

/// Gives the methods that an unfinished search has not called a few paths each, within its extent.
/// That takes one short round, or up to `rounds` while nothing is reached.
pub fn sample(search: &mut Search, options: &Options, extent: &Extent, rounds: u64) {
    let subject = search.pool.subject;
    let call_endings = &search.statistics.call_endings;
    if subject
        .catalog
        .targets()
        .all(|it| call_endings.get(it).is_some())
    {
        return;
    }
    let max_calls = extent.max_calls.min(SAMPLE_CALLS);
    let scope = Scope::new(subject, extent.only_targets, max_calls, false);
    let mut backlog = backlog(subject, options, &scope);
    let mut brisk = Rounds {
        scope: Arc::new(scope),
        options: options.clone(),
        pool: extent.prune.pool(),
        bounds: Bounds::BRISK,
        cache: solver::Cache::default(),
    };
    search.deadline = Deadline::NEVER;
    for _ in 0..rounds {
        brisk.work_off(search, &mut backlog, SAMPLE_WORK);
        if !search.archive.recent.is_empty() {
            break;
        }
    }
}

impl<'p> Exhaustive<'p> {
    pub fn new(subject: &'p Subject, options: &Options, extent: &Extent) -> Self {
        let is_matched = extent.prune != Prune::None;
        let scope = Scope::new(subject, extent.only_targets, extent.max_calls, is_matched);
        let method = if is_matched {
            Method::Matched(Forward::new())
        } else {
            Method::Unmatched(backlog(subject, options, &scope))
        };
        let graphs = options.reductions.generation;
        Self {
            rounds: Rounds {
                scope: Arc::new(scope),
                options: options.clone(),
                pool: extent.prune.pool(),
                bounds: Bounds::THOROUGH,
                cache: solver::Cache::default(),
            },
            method,
            completeness: Completeness::default(),
            is_in_round: false,
            may_miss_flows: !is_matched
                && (graphs.influence || graphs.data_flow || graphs.partial_order)
                && !subject.catalog.has_all_flows,
        }
    }

    pub fn is_finished(&self) -> bool {
        match &self.method {
            Method::Unmatched(backlog) => backlog.is_empty() && !self.is_in_round,
            Method::Matched(forward) => forward.is_finished(),
        }
    }

    /// How far the lengths have come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let calls = self.rounds.scope.max_calls;
        let length = match &self.method {
            Method::Unmatched(backlog) => backlog.length().map_or(calls, |it| it - 1),
            Method::Matched(forward) => forward.level,
        };
        length as f64 / (calls + 1) as f64
    }

    /// Runs one round into the archive of `search`. If its deadline cuts that short, it adds
    /// nothing, and the search is over.
    pub fn round(&mut self, search: &mut Search) -> Option<()> {
        self.is_in_round = true;
        let explored = match &mut self.method {
            Method::Matched(forward) => forward.round(&mut self.rounds, search)?,
            Method::Unmatched(backlog) => self.rounds.work_off(search, backlog, UNMATCHED_WORK)?,
        };
        self.completeness.absorb(explored);
        self.is_in_round = false;
        search.statistics.rounds += 1;
        Some(())
    }

    pub fn summary(&self) -> Summary {
        let (states, paths, sequences) = match &self.method {
            Method::Matched(forward) => (forward.states(), forward.paths, None),
            Method::Unmatched(backlog) => {
                let all = backlog.totals.paths.iter();
                let counted = all.filter(|(call, _)| !self.rounds.scope.is_creator(**call));
                let (returned, threw) = counted.fold((0, 0), |sum, (_, it)| {
                    (sum.0 + it.returned, sum.1 + it.threw)
                });
                (
                    1 + returned,
                    returned + threw,
                    Some(backlog.totals.sequences),
                )
            }
        };
        let mut leaves = Leaves {
            terminal: self.completeness.paths
                - self.completeness.cuts.get(&Cut::Unfinished).unwrap_or(&0),
            infeasible: self.completeness.infeasible,
            // The work of a round that was cut short counts as a part that was left out.
            unexplored: self.is_in_round.into(),
            ..Leaves::default()
        };
        let mut doubts = BTreeSet::new();
        for (cut, count) in &self.completeness.cuts {
            match cut {
                Cut::Undecided => leaves.unknown += count,
                Cut::Unexplored => leaves.unexplored += count,
                Cut::Pinned(_) => leaves.pinned += count,
                Cut::Strayed => leaves.strayed += count,
                Cut::EqualValues | Cut::StaticState(_) | Cut::Surroundings => {
                    doubts.insert(cut.to_string());
                }
                _ => leaves.cut += count,
            }
        }
        Summary {
            states,
            paths,
            sequences,
            complete: self.is_finished() && self.completeness.is_complete() && !self.may_miss_flows,
            leaves,
            doubts: doubts.into_iter().collect(),
        }
    }
}

impl Rounds {
    fn solver(&self) -> Solver<'_> {
        Solver::new(&self.options.solver_config, &self.cache)
    }

    /// Each task does this much of the backlog.
    fn work_off(
        &mut self,
        search: &mut Search,
        backlog: &mut Backlog,
        work: u64,
    ) -> Option<Completeness> {
        let mut shares = backlog.deal(UNMATCHED_TASKS);
        shares.retain(|share| !share.is_empty());
        let (shares, completeness) = self.run(search, shares, |calls, mut it| {
            it.work(calls, work);
            Some(it)
        })?;
        shares.into_iter().for_each(|it| backlog.take_back(it));
        Some(completeness)
    }

    fn run<T: Send, R: Send>(
        &mut self,
        search: &mut Search,
        tasks: Vec<T>,
        work: impl Fn(&mut CallSearch, T) -> Option<R> + Sync,
    ) -> Option<(Vec<R>, Completeness)> {
        let (goals, deadline) = (&search.pool.subject.goals, search.deadline);

        let inputs =
            (self.pool.as_ref()).map_or(Inputs::symbolic(self.options.solver), Inputs::From);
        let done = search.pool.round(tasks, |runner, task| {
            let (mut claims, mut solver) =
                (search.archive.claims(goals), self.solver().until(deadline));
            runner.vm.take_premises();
            let how = (inputs, self.bounds);
            let mut calls = CallSearch::new(runner, &mut claims, &mut solver, how);
            calls.scope = Some(&self.scope);
            let result = work(&mut calls, task).filter(|_| !deadline.has_passed())?;
            let mut completeness = calls.completeness;
            completeness.extend(doubts(runner));
            Some((result, completeness, claims.report, solver.finish()))
        })?;
        let mut all = Completeness::default();
        let mut results = Vec::new();
        for (result, completeness, report, (learned, stats)) in done {
            search.absorb(report, stats);
            self.cache.absorb(learned);
            all.absorb(completeness);
            results.push(result);
        }
        Some((results, all))
    }
}

/// What the paths of a task took for granted.
fn doubts(runner: &mut Runner) -> Vec<Cut> {
    let premises = runner.vm.take_premises();
    // Only calls of the class can change such a field, and those are what is searched.
    let is_own = |it: &Field| it.flags.is_private() && runner.catalog.nest.contains(&it.class);
    let mut doubts = Doubts::default().about(&runner.vm, &premises, is_own);
    doubts.extend((runner.obstacles.has_read_surroundings).then_some(Cut::Surroundings));
    doubts
}
