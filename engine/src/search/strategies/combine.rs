//! Looks for a user's goal that no single branch leads to, such as one rule broken in one phase.
//!
//! The archive keeps a case for each branch, not for each combination. So this walks out from a
//! known case, the fewest changes first, and takes each fork once after each earlier decision.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use sjvm::{ForkKind, OutcomeId};
use solver::{Answer, Effort};

use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::End;
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Flip, Path, Policy, Queue, Split, Start};
use crate::search::Options;
use crate::search::strategy::Strategy;
use crate::search::task::{State, SymbolicCase, Task};

/// It sets out in this round, and again each time that the rounds have grown fourfold.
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
        let round = state.statistics.rounds + 1;
        if round >= FIRST_ROUND && round == FIRST_ROUND * 4u64.pow((round / FIRST_ROUND).ilog(4)) {
            self.starts = starts(state);
        }
        Vec::from_iter(self.starts.pop_front())
    }

    fn run(&self, start: &mut Case, task: &mut Task<'_, 'p>) {
        task.granted = WORK;
        let mut explorer = Explorer::new(start.clone(), Turn::default());
        let mut policy = Pairs {
            open: open_goals(task.state),
            taken: FxHashSet::default(),
        };
        let mut scenario = SymbolicCase {
            task,
            allowance: ALLOWANCE,
        };
        while explorer.next(&mut scenario, &mut policy).is_some() {}
    }
}

fn open_goals(state: State) -> Vec<OutcomeId> {
    let goals = state.subject.steering.goals.iter().map(|it| it.outcome);
    goals.filter(|&it| state.archive.is_open(it)).collect()
}

/// The cases nearest to the open goals, first with zeros for their numbers, and then as they are.
fn starts(state: State) -> VecDeque<Case> {
    let (archive, outcomes) = (state.archive, &state.subject.goals.outcomes);
    let nearest = open_goals(state).into_iter().filter_map(|goal| {
        let method = outcomes[goal].method;
        let mut neighbours = outcomes
            .iter_enumerated()
            .filter(|it| it.1.method == method);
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

/// The policy that takes each fork once after each earlier decision.
struct Pairs {
    open: Vec<OutcomeId>,
    /// A site names a decision and the way that it went.
    taken: FxHashSet<(u64, u64)>,
}

#[derive(Default)]
struct Turn {
    /// Its position among the asides, or else the forks, of the run that found it.
    at: usize,
    is_aside: bool,
    /// The forks before this position belong to earlier runs.
    settled: usize,
}

impl Policy<SymbolicCase<'_, '_, '_>> for Pairs {
    type Turn = Turn;

    fn stop(&mut self, scenario: &SymbolicCase, _: bool) -> Option<Cut> {
        (self.open.is_empty() || !scenario.task.has_work_left()).then_some(Cut::Unexplored)
    }

    fn split(
        &mut self,
        scenario: &mut SymbolicCase,
        path: &mut Path<Case, End, Turn>,
    ) -> Split<Case, Turn> {
        let trace = &scenario.task.runner.vm.trace;
        let asides = (trace.asides.iter().enumerate())
            .filter(|(_, it)| it.outcome.is_some_and(|it| self.open.contains(&it)));
        let forks = (trace.forks.iter().enumerate().take(MAX_FORKS))
            .filter(|(_, it)| it.position >= path.turn.settled && it.kind != ForkKind::Pin);
        let all = (asides.map(|it| (it, true))).chain(forks.map(|it| (it, false)));
        let turns = all.map(|((at, fork), is_aside)| Turn {
            at,
            is_aside,
            settled: fork.position + 1,
        });
        Split::at(turns.collect())
    }

    fn flip(&mut self, scenario: &mut SymbolicCase, turn: &mut Turn) -> Flip {
        let trace = &scenario.task.runner.vm.trace;
        if scenario.task.work() > WORK {
            return Flip::Cut(Cut::OutOfWork);
        } else if turn.is_aside {
            let aside = trace.asides[turn.at];
            return scenario.ask(Effort::Quick, &aside, None).into();
        }
        let fork = trace.forks[turn.at];
        let pairs = Vec::from_iter(
            trace.forks[..=turn.at]
                .iter()
                .map(|it| (it.site, fork.site)),
        );
        let effort = match self.taken.contains(&(fork.site, fork.site)) {
            _ if pairs.iter().all(|it| self.taken.contains(it)) => {
                return Flip::Cut(Cut::Unexplored);
            }
            true => Effort::Quick,
            false => Effort::Normal,
        };
        let answer = scenario.ask(effort, &fork, None);
        if matches!(answer, Answer::Model(_)) {
            self.taken.extend(pairs);
        }
        answer.into()
    }

    /// The cases that may meet a goal go to the archive instead.
    fn queue(
        &mut self,
        scenario: &mut SymbolicCase,
        path: &Path<Case, End, Turn>,
        starts: Vec<Start<Case, Turn>>,
        queue: &mut Queue<Case, Turn>,
    ) {
        let Task { runner, claims, .. } = &mut *scenario.task;
        let mut tallies = (0..runner.executed().len()).flat_map(|step| runner.tallies(step));
        let is_hit = tallies.any(|(outcome, tally)| tally.hits > 0 && self.open.contains(outcome));
        for start in starts {
            match start.turn.is_aside {
                true => _ = claims.try_case(runner, &start.witness),
                false => queue.push(0, start),
            }
        }
        if is_hit {
            claims.try_case(runner, &path.witness);
        }
        self.open.retain(|&it| !claims.is_covered(it));
    }
}
