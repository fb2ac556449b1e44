//! Looks for a user's goal that no single branch leads to, such as one rule broken in one phase.
//!
//! The archive keeps a case for each branch, not for each combination. So this walks out from a
//! known case, the fewest changes first, and takes each fork once after each earlier decision.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use sjvm::{Fork, ForkKind};
use solver::{Answer, Effort};

use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::Mode;
use crate::search::Options;
use crate::search::strategy::Strategy;
use crate::search::task::{State, Task};

/// It sets out after so many rounds, and again each time that they have grown fourfold.
const FIRST_ROUND: u64 = 2;
const MAX_STARTS: usize = 4;
/// The work from one start, and the instructions of one call.
const WORK: u64 = 40_000_000;
const ALLOWANCE: u64 = 50_000;
/// The later forks of a long path are rounds of some loop.
const MAX_FORKS: usize = 200;

#[derive(Default)]
pub struct Combine {
    /// Each round takes one, since the first is often enough.
    starts: VecDeque<Case>,
}

impl<'p> Strategy<'p> for Combine {
    type Job = Case;

    fn new(subject: &Subject, options: &Options) -> Option<Self> {
        (options.solver && !subject.steering.goals.is_empty()).then(Self::default)
    }

    fn share(&self) -> f64 {
        0.0
    }

    fn plan(&mut self, state: State, _: usize) -> Vec<Case> {
        let rounds = state.statistics.rounds;
        if rounds >= FIRST_ROUND && rounds == FIRST_ROUND * 4u64.pow((rounds / FIRST_ROUND).ilog(4))
        {
            self.starts = starts(state);
        }
        Vec::from_iter(self.starts.pop_front())
    }

    fn run(&self, start: &mut Case, task: &mut Task<'_, 'p>) {
        task.granted = WORK;
        walk(task, start);
    }
}

fn open_goals(state: State) -> Vec<u32> {
    let goals = state.subject.steering.goals.iter().map(|it| it.outcome);
    goals.filter(|&it| state.archive.is_open(it)).collect()
}

/// The cases nearest to the open goals, first with zeros for their numbers, and then as they are.
fn starts(state: State) -> VecDeque<Case> {
    let (archive, outcomes) = (state.archive, &state.subject.goals.outcomes);
    let nearest = open_goals(state).into_iter().filter_map(|goal| {
        let method = outcomes[goal as usize].method;
        let mut neighbours = (0..).zip(outcomes).filter(|it| it.1.method == method);
        (archive.nearest(goal)).or_else(|| neighbours.find_map(|it| archive.covering(it.0)))
    });
    let nearest: Vec<Case> = nearest.map(|find| find.case.clone()).collect();
    let zeroed = nearest.iter().cloned().map(|mut case| {
        let arguments = case
            .steps
            .last_mut()
            .into_iter()
            .flat_map(|it| &mut it.args);
        arguments
            .filter_map(|it| it.number_mut())
            .for_each(|(_, bits)| *bits = 0);
        case
    });
    let all: IndexSet<Case> = zeroed.chain(nearest.iter().cloned()).collect();
    all.into_iter().take(MAX_STARTS).collect()
}

fn walk(task: &mut Task, start: &Case) {
    let mut open = open_goals(task.state);
    // A site names a decision and the way that it went.
    let mut taken: FxHashSet<(u64, u64)> = FxHashSet::default();
    let mut pending = VecDeque::from([(start.clone(), 0)]);
    while let Some((case, settled)) = pending.pop_front() {
        if open.is_empty() || !task.has_work_left() {
            break;
        }
        let Task {
            runner,
            solver,
            claims,
            ..
        } = task;
        runner.run_within(&case, Mode::Symbolic, ALLOWANCE);
        let (trace, terms) = (&runner.vm.trace, &runner.vm.terms);
        let mut solve = |fork: &Fork, effort| {
            (runner.work() + solver.work() <= WORK).then_some(())?;
            solver.set_effort(effort);
            match solver.solve(terms, &trace.path[..fork.position], fork.condition) {
                Answer::Model(model) => Some(case.solved(runner.catalog, &runner.inputs, &model)),
                _ => None,
            }
        };
        let asides = trace
            .asides
            .iter()
            .filter(|it| it.outcome.is_some_and(|it| open.contains(&it)));
        let mut hopeful: Vec<Case> = asides.filter_map(|it| solve(it, Effort::Quick)).collect();
        for (at, fork) in trace.forks.iter().enumerate().take(MAX_FORKS) {
            let pairs = || trace.forks[..=at].iter().map(|it| (it.site, fork.site));
            if fork.position < settled
                || fork.kind == ForkKind::Pin
                || pairs().all(|it| taken.contains(&it))
            {
                continue;
            }
            let is_first = !taken.contains(&(fork.site, fork.site));
            if let Some(child) = solve(
                fork,
                if is_first {
                    Effort::Normal
                } else {
                    Effort::Quick
                },
            ) {
                taken.extend(pairs());
                pending.push_back((child, fork.position + 1));
            }
        }
        let mut tallies = (0..runner.executed().len()).flat_map(|step| runner.tallies(step));
        if tallies.any(|(outcome, tally)| tally.hits > 0 && open.contains(outcome)) {
            hopeful.push(case);
        }
        for case in hopeful {
            claims.try_case(runner, &case);
        }
        open.retain(|&it| !claims.is_covered(it));
    }
}
