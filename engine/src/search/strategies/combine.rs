//! Looks for a user's goal that no single branch leads to, such as one rule broken in one phase.
//!
//! The archive keeps a case for each branch, not for each combination. So this walks out from a
//! known case, the fewest changes first, and takes each fork once after each earlier decision.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use sjvm::{Fork, ForkKind};
use solver::{Answer, Cache, Config, Deadline, Effort, Solver};

use crate::harness::case::Case;
use crate::harness::runner::{Mode, Runner};
use crate::search::Search;
use crate::search::archive::Claims;

const MAX_STARTS: usize = 4;
/// The work from one start, and the instructions of one call.
const WORK: u64 = 40_000_000;
const ALLOWANCE: u64 = 50_000;
/// The later forks of a long path are rounds of some loop.
const MAX_FORKS: usize = 200;

/// Like a round, it adds nothing if the deadline cuts it short.
pub fn pursue(search: &mut Search, config: &Config, deadline: Deadline) {
    let subject = search.pool.subject;
    let goals = subject.steering.goals.iter().map(|it| it.outcome);
    let goals: Vec<u32> = goals.collect();
    for start in starts(search, &goals) {
        let archive = &search.archive;
        let open = goals.iter().copied().filter(|&it| archive.is_open(it));
        let done = search
            .pool
            .round(vec![open.collect()], |runner, open: Vec<u32>| {
                let (cache, mut claims) = (Cache::default(), archive.claims(&subject.goals));
                let mut solver = Solver::new(config, &cache).until(deadline);
                walk(runner, &mut solver, &mut claims, (&start, open))?;
                Some((claims.report, solver.finish().1))
            });
        for (mut report, statistics) in done.into_iter().flatten() {
            search.archive.merge(&subject.goals, &mut report);
            search.record(report, statistics);
        }
    }
}

/// The cases nearest to the open goals, first with zeros for their numbers, and then as they are.
fn starts(search: &Search, goals: &[u32]) -> Vec<Case> {
    let (archive, outcomes) = (&search.archive, &search.pool.subject.goals.outcomes);
    let nearest = goals
        .iter()
        .filter(|&&it| archive.is_open(it))
        .filter_map(|&goal| {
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

fn walk(
    runner: &mut Runner,
    solver: &mut Solver,
    claims: &mut Claims,
    (start, mut open): (&Case, Vec<u32>),
) -> Option<()> {
    // A site names a decision and the way that it went.
    let mut taken: FxHashSet<(u64, u64)> = FxHashSet::default();
    let mut pending = VecDeque::from([(start.clone(), 0)]);
    while let Some((case, settled)) = pending.pop_front() {
        if open.is_empty() || runner.work + solver.work() > WORK {
            break;
        }
        (!solver.is_out_of_time()).then_some(())?;
        runner.run_within(&case, Mode::Symbolic, ALLOWANCE);
        let (trace, terms) = (&runner.vm.trace, &runner.vm.terms);
        let mut solve = |fork: &Fork, effort| {
            (runner.work + solver.work() <= WORK).then_some(())?;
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
    (!solver.is_out_of_time()).then_some(())
}
