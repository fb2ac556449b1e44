//! Explores the calls that were just put before the last one of a case. The whole case runs
//! symbolically, so one query finds the arguments of all its calls.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use sjvm::{Fork, ForkKind, OutcomeId};
use solver::{Answer, Effort, Model};

use super::super::vary::approach;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode};
use crate::harness::shape::{Digest, Shaper};
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Flip, Path, Policy, Scenario, Split};
use crate::search::task::{SymbolicCase, Task};

/// The instructions of one call.
pub const ALLOWANCE: u64 = 30_000;
const MAX_PATHS: usize = 5;
/// Of those that lead to no open goal, in one run.
const MAX_FORKS: usize = 2;
/// In so many of a goal's first states, its query gets normal effort.
const THOROUGH_STATES: usize = 4;

/// A case whose last call meets a new state.
pub struct NewState {
    pub case: Case,
    distance: f64,
    /// The instructions of that call. A comparison in a library runs longer the more it matches.
    steps: u64,
}

impl NewState {
    /// The nearer to the goal is less.
    pub fn rank(&self, other: &Self) -> Ordering {
        (self.distance.total_cmp(&other.distance)).then(other.steps.cmp(&self.steps))
    }
}

/// Returns the paths that lead to states which were not `seen`.
pub fn explore(
    (task, shaper): (&mut Task, &mut Shaper),
    goal: OutcomeId,
    (case, first_new): (Case, usize),
    seen: &mut FxHashSet<Digest>,
) -> Vec<NewState> {
    let mut scenario = WithState {
        case: SymbolicCase {
            task,
            allowance: ALLOWANCE,
        },
        shaper,
    };
    let mut policy = Backward {
        goal,
        first_new,
        seen,
        states: Vec::new(),
    };
    let mut explorer = Explorer::new(case, None);
    for _ in 0..MAX_PATHS {
        let Some(path) = explorer.next(&mut scenario, &mut policy) else {
            break;
        };
        let task = &mut *scenario.case.task;
        let mut tallies = (0..task.runner.executed().len()).flat_map(|it| task.runner.tallies(it));
        if tallies.any(|(outcome, it)| it.hits > it.voided && !task.claims.is_covered(*outcome)) {
            task.claims.try_case(task.runner, &path.witness);
        }
    }
    policy.states
}

/// A run also gives the state that the last call meets, if it gets that far.
struct WithState<'t, 'a, 'p> {
    case: SymbolicCase<'t, 'a, 'p>,
    shaper: &'t mut Shaper,
}

impl Scenario for WithState<'_, '_, '_> {
    type Witness = Case;
    type End = Option<Digest>;

    fn run(&mut self, case: &Case) -> Option<Digest> {
        let (runner, last) = (&mut *self.case.task.runner, case.len() - 1);
        let End::Returned = runner.run_within(&case.prefix(last), Mode::Symbolic, ALLOWANCE) else {
            return None;
        };
        let taken = case.steps[last].results();
        let roots = Vec::from_iter(
            taken.filter_map(|it| Some((0, runner.executed()[it].result.as_object()?))),
        );
        let (base, shaper) = (runner.before(0).heap, &mut *self.shaper);
        let shape = shaper.capture(&mut runner.vm, base, &roots);
        runner.charge(shaper.work());
        // A number that has passed through more calls can have other values.
        let depths = shaper.slots.iter().map(|&it| runner.vm.terms.depth(it));
        let state = depths.fold(shape, |state, it| state.rotate_left(7) ^ Digest::from(it));
        self.case.run(case);
        Some(state)
    }

    fn solved(&self, case: &Case, model: &Model) -> Case {
        self.case.solved(case, model)
    }
}

/// The policy that flips the forks to open goals in a new state, and a few of the new calls.
struct Backward<'a> {
    goal: OutcomeId,
    first_new: usize,
    seen: &'a mut FxHashSet<Digest>,
    states: Vec<NewState>,
}

impl Policy<WithState<'_, '_, '_>> for Backward<'_> {
    type Turn = Option<Fork>;

    fn stop(&mut self, scenario: &WithState, _: bool) -> Option<Cut> {
        (scenario.case.task.solver.is_out_of_time()).then_some(Cut::OutOfWork)
    }

    fn split(
        &mut self,
        scenario: &mut WithState,
        path: &mut Path<Case, Option<Digest>, Self::Turn>,
    ) -> Split<Case, Self::Turn> {
        let task = &*scenario.case.task;
        let (executed, last) = (task.runner.executed(), path.witness.len() - 1);
        let start_of = |step: usize| {
            executed[..step.min(executed.len())]
                .last()
                .map_or(0, |it| it.conditions)
        };
        let distance = approach(task.runner, self.goal).map_or(f64::INFINITY, |it| it.distance);
        let is_new = path.end.is_some_and(|it| self.seen.insert(it));
        if is_new {
            let spent = |step: Option<usize>| {
                step.and_then(|it| executed.get(it))
                    .map_or(0, |it| it.spent)
            };
            self.states.push(NewState {
                case: path.witness.clone(),
                distance,
                steps: spent(Some(last)).saturating_sub(spent(last.checked_sub(1))),
            });
        }
        if !task.state.options.solver {
            return Split::at(Vec::new());
        }
        let forks = task.runner.vm.trace.forks.iter();
        let settled = path
            .turn
            .map_or(start_of(self.first_new), |it| it.position + 1);
        let is_in_last = |it: &Fork| path.end.is_some() && it.position >= start_of(last);
        let is_last_due = is_new || path.turn.as_ref().is_some_and(is_in_last);
        let to_goal = (forks.clone()).rfind(|it| is_last_due && it.outcome == Some(self.goal));
        // In the last call, only a guard that keeps it from the goal is worth a query.
        let is_wanted = |it: &&Fork| {
            let is_due = !is_in_last(it) || (is_last_due && distance.is_infinite());
            is_due && it.position >= settled && it.kind != ForkKind::Pin && !it.in_library
        };
        let others = forks.rev().filter(is_wanted).take(MAX_FORKS);
        Split::at(Vec::from_iter(
            to_goal.into_iter().chain(others).map(|&it| Some(it)),
        ))
    }

    fn flip(&mut self, scenario: &mut WithState, turn: &mut Self::Turn) -> Flip {
        let ask = |fork: Fork| {
            let is_thorough = fork.outcome == Some(self.goal) && self.seen.len() <= THOROUGH_STATES;
            let effort = if is_thorough {
                Effort::Normal
            } else {
                Effort::Quick
            };
            scenario.case.ask(effort, &fork, None)
        };
        turn.map_or(Answer::Unknown, ask).into()
    }
}
