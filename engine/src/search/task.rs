//! What a strategy sees of the search, and what one of its jobs works with.

use sjvm::{Fork, OutcomeId, Reason};
use solver::{Answer, Effort, Model, Solver, TermId};

use super::archive::{Archive, Claims, Novelty};
use super::callers::Callers;
use super::compose::Composer;
use super::frontier::{Frontier, Start};
use super::mutate::Aim;
use super::{Options, Statistics};
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode, Runner};
use crate::paths::explorer::{Scenario, ask};

/// What one turn costs even if it runs nothing, so that a task always ends.
const TURN_WORK: u64 = 100;
/// A change that makes a call this much longer has most likely made a loop endless.
const ALLOWANCE: u64 = 20_000;

/// The search between two rounds.
#[derive(Clone, Copy)]
pub struct State<'a, 'p> {
    pub subject: &'p Subject<'p>,
    pub options: &'a Options,
    pub archive: &'a Archive,
    pub callers: &'a Callers,
    pub statistics: &'a Statistics,
}

impl State<'_, '_> {
    /// The open ones, and those that are only covered by accident.
    pub fn wanted_goals(self) -> impl Iterator<Item = OutcomeId> {
        let outcomes = self.subject.goals.outcomes.iter_enumerated();
        let wanted =
            outcomes.filter(|(outcome, about)| about.is_goal && self.archive.wants_case(*outcome));
        wanted.map(|(outcome, _)| outcome)
    }

    pub fn has_wanted_goal(self) -> bool {
        self.wanted_goals().next().is_some()
    }
}

/// One job under way. It depends only on the state at the round's start.
pub struct Task<'a, 'p> {
    pub state: State<'a, 'p>,
    pub frontier: &'a Frontier<'a>,
    pub runner: &'a mut Runner<'p>,
    pub solver: Solver<'a>,
    pub claims: Claims<'a>,
    pub composer: Composer<'a>,
    /// The work that it should stop at.
    pub granted: u64,
}

impl<'a, 'p> Task<'a, 'p> {
    pub fn new(
        (state, frontier): (State<'a, 'p>, &'a Frontier<'a>),
        runner: &'a mut Runner<'p>,
        solver: Solver<'a>,
        (seed, granted): (u64, u64),
    ) -> Self {
        Self {
            state,
            frontier,
            runner,
            solver,
            claims: state.archive.claims(&state.subject.goals),
            composer: Composer::new(state.subject, seed),
            granted,
        }
    }

    pub fn work(&self) -> u64 {
        self.runner.work() + self.solver.work()
    }

    pub fn has_work_left(&self) -> bool {
        self.work() < self.granted && !self.solver.is_out_of_time()
    }

    /// The condition of a job's outermost loop.
    pub fn next_turn(&mut self) -> bool {
        self.runner.charge(TURN_WORK);
        self.has_work_left()
    }

    /// Draws a goal to work toward, and a case to start from.
    pub fn start(&mut self) -> Start<'a> {
        let start = self.frontier.start(&mut self.composer.rng);
        self.claims.report.aimed_at.extend(start.goal);
        start
    }

    pub fn aim(&self, goal: Option<OutcomeId>) -> Aim<'a> {
        let State {
            subject,
            callers,
            options,
            ..
        } = self.state;
        let method = goal.map(|goal| subject.goals.outcomes[goal].method);
        let definers = method
            .and_then(|it| subject.catalog.definers.get(&it))
            .filter(|_| options.graphs);
        Aim {
            definers: definers.map_or(&[], Vec::as_slice),
            callers: method.map_or(&callers.all, |it| callers.of(it)),
            operands: None,
            donor: None,
        }
    }

    /// A case that differs from `parent` in a few ways.
    pub fn variant(&mut self, parent: &Case, aim: &mut Aim<'a>) -> Case {
        let mut case = parent.clone();
        let mut changes = [1, 1, 1, 1, 2, 2, 3, 5][self.composer.rng.usize(..8)];
        for _ in 0..12 {
            let donor = self.frontier.any_find(&mut self.composer.rng);
            aim.donor = donor.map(|find| &find.case);
            changes -= usize::from(self.composer.mutate(&mut case, aim).is_some());
            if changes == 0 {
                break;
            }
        }
        case.drop_unused(&self.state.subject.catalog);
        case
    }

    /// Runs a case and claims what is new. It gives up on most that run far longer than their parent,
    /// and on fewer of those that had done something new by then.
    pub fn try_variant(&mut self, case: &Case, parent_steps: u64) -> (Novelty, End) {
        let mut end = (self.runner).run_within(case, Mode::Concrete, ALLOWANCE + 2 * parent_steps);
        if matches!(&end, End::Ended(it) if matches!(it.reason, Reason::StepLimit | Reason::HeapLimit))
        {
            let mut reached = self.runner.unfinished_tallies().iter();
            let is_on_new_ground =
                reached.any(|it| it.1.hits == 1 && !self.claims.is_covered(it.0));
            end = match self
                .composer
                .rng
                .u8(..if is_on_new_ground { 4 } else { 48 })
            {
                0 => self.runner.run(case, Mode::Concrete),
                _ => End::Invalid,
            };
        }
        (self.claims.note(self.runner, case, &end), end)
    }
}

/// The scenario of a case whose literals are inputs.
pub struct SymbolicCase<'t, 'a, 'p> {
    pub task: &'t mut Task<'a, 'p>,
    /// The instructions of one call.
    pub allowance: u64,
}

impl Scenario for SymbolicCase<'_, '_, '_> {
    type Witness = Case;
    type End = End;

    fn run(&mut self, case: &Case) -> End {
        (self.task.runner).run_within(case, Mode::Symbolic, self.allowance)
    }

    fn solved(&self, case: &Case, model: &Model) -> Case {
        case.solved(self.task.runner.catalog, &self.task.runner.inputs, model)
    }
}

impl SymbolicCase<'_, '_, '_> {
    /// Asks for the other side of a fork, after these conditions or else those of its path.
    pub fn ask(&mut self, effort: Effort, fork: &Fork, conditions: Option<&[TermId]>) -> Answer {
        let (solver, vm) = (&mut self.task.solver, &self.task.runner.vm);
        let path = conditions.unwrap_or(&vm.trace.path[..fork.position]);
        ask(solver, [effort], &vm.terms, path, fork.condition)
    }
}
