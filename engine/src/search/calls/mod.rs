//! Every path through one call after a given path, for the searches that go by length.

mod arguments;
mod callees;
mod node;
mod scope;
mod tree;

use program::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};
use solver::{Model, Solver};

use super::archive::Claims;
use crate::catalog::InvokableId;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::paths::completeness::Completeness;
use crate::paths::explorer::Scenario;
pub use arguments::{Assignments, ValuePool, offered_object};
pub use scope::Scope;
pub use tree::ConstraintTree;

/// How much of one call is explored.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The choices of references, and of values from a pool.
    pub assignments: usize,
    /// The paths for each of those.
    pub paths: usize,
    /// Those of the paths that only take a way through a callee which some tree has taken.
    pub retraced: usize,
    /// The solver queries for each choice.
    pub queries: usize,
    /// The values of one pinned term.
    pub pinned_values: usize,
    /// The paths through one call of a prefix tree, after all the paths that lead to it.
    pub visits: usize,
    pub instructions: u64,
    /// Every query gets all the effort that it needs, until those for one choice of references
    /// have spent this much work without an answer.
    pub patience: u64,
}

impl Bounds {
    /// Beside the depth search, no sequence may hold up the others.
    pub const BRISK: Self = Self {
        assignments: 24,
        paths: 16,
        retraced: 2,
        queries: 48,
        pinned_values: 3,
        visits: 96,
        instructions: 200_000,
        patience: 0,
    };
    /// Only what would never end is cut.
    pub const THOROUGH: Self = Self {
        assignments: 1 << 16,
        paths: 1024,
        retraced: usize::MAX,
        queries: 1 << 14,
        pinned_values: 32,
        visits: usize::MAX,
        instructions: u64::MAX,
        patience: 200_000_000,
    };
}

/// A case, and how the run that the runner has just made of it ended.
pub struct CallPath {
    pub case: Case,
    pub end: End,
}

impl CallPath {
    pub fn returned(&self) -> bool {
        matches!(self.end, End::Returned)
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.end, End::Returned | End::Threw(..))
    }
}

/// What one task explores with.
pub struct CallSearch<'a, 'p, 's> {
    pub runner: &'a mut Runner<'p>,
    pub claims: &'a mut Claims<'s>,
    pub solver: &'a mut Solver<'s>,
    pub inputs: Inputs<'a>,
    pub bounds: Bounds,
    /// What an exhaustive search keeps to.
    pub scope: Option<&'a Scope>,
    pub completeness: Completeness,
    /// The ways through callees that any of its trees has taken.
    callee_ways: FxHashSet<callees::Way>,
    /// How often each site got normal effort.
    tries: FxHashMap<u64, u32>,
    /// How often each call failed at each place. Some failures are run again, as they may be bugs.
    failures: FxHashMap<(InvokableId, Option<(MethodId, u32)>), u32>,
}

/// Where numbers and strings come from.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Solved,
    /// Symbolic, but no fork is solved.
    Unsolved,
    From(&'a ValuePool),
}

impl Inputs<'_> {
    pub fn symbolic(has_solver: bool) -> Self {
        if has_solver {
            Self::Solved
        } else {
            Self::Unsolved
        }
    }
}

impl Scenario for CallSearch<'_, '_, '_> {
    type Witness = Case;
    type End = End;

    fn run(&mut self, case: &Case) -> End {
        let mode = match self.inputs {
            Inputs::From(_) => Mode::Concrete,
            Inputs::Solved | Inputs::Unsolved => Mode::Symbolic,
        };
        self.runner.run_within(case, mode, self.bounds.instructions)
    }

    fn solved(&self, case: &Case, model: &Model) -> Case {
        case.solved(self.runner.catalog, &self.runner.inputs, model)
    }
}

impl<'a, 'p, 's> CallSearch<'a, 'p, 's> {
    pub fn new(
        runner: &'a mut Runner<'p>,
        claims: &'a mut Claims<'s>,
        solver: &'a mut Solver<'s>,
        (inputs, bounds): (Inputs<'a>, Bounds),
    ) -> Self {
        Self {
            runner,
            claims,
            solver,
            inputs,
            bounds,
            scope: None,
            completeness: Completeness::default(),
            callee_ways: FxHashSet::default(),
            tries: FxHashMap::default(),
            failures: FxHashMap::default(),
        }
    }

    /// Hands a path to the archive if it may be new there. That takes a concrete run, so the
    /// runner no longer stands at the path's end afterwards.
    pub fn offer(&mut self, path: &CallPath) {
        let last = path.case.len() - 1;
        let call = path.case.steps[last].call;
        let mut is_new = path.is_finished() && {
            let mut tallies = self.runner.tallies(last).iter();
            !matches!(self.claims.report.call_endings.get(call), Some(None))
                || tallies.any(|(outcome, tally)| {
                    tally.hits > tally.voided && !self.claims.is_covered(*outcome)
                })
        };
        if !path.returned() {
            let site = match path.end {
                End::Threw(_, site) => site.map(|it| (it.method, it.insn)),
                _ => None,
            };
            let failures = self.failures.entry((call, site)).or_default();
            *failures += 1;
            is_new |= failures.is_power_of_two();
        }
        if is_new {
            self.claims.try_case(self.runner, &path.case);
            return;
        }
        let report = &mut self.claims.report;
        report.paths += 1;
        if let End::Ended(ending) = &path.end {
            *report.endings.entry(ending.clone()).or_default() += 1;
        }
    }
}
