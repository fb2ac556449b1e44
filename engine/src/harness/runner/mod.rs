//! Runs cases on one machine. A case resumes where it parts from the one before.

mod asides;
mod closing;
mod initialisers;
mod interleaving;
mod mocks;
mod round_trip;
mod steps;

use std::ops::Range;

use program::{ClassId, MethodId};
use rustc_hash::FxHashMap;
use sjvm::{
    ChoicePoint, Ending, Events, Limits, OutcomeId, Reason, Ref, Run, Stop, Tally, ThrowSite,
    Value, Vm,
};

use super::base::Base;
use super::case::{Case, Step};
use super::inputs::{CaseInput, Variable};
use super::obstacles::{Loss, Obstacles};
use super::steering::Steering;
use crate::catalog::{Catalog, TypeId};
pub use closing::Closer;
pub(super) use initialisers::InitialiserLog;
use initialisers::Initialisers;
pub use mocks::Strictness;

// Work is counted in units of about one instruction. A run pays for its case being made and its
// tallies being read too, so that no loop over cases has to count anything itself.
const CASE_WORK: u64 = 128;
const CASE_STEP_WORK: u64 = 20;
const TALLY_WORK: u64 = 2;
const CALL_WORK: u64 = 60;
const TERM_WORK: u64 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Concrete,
    /// Every number, character and length in the case is an input.
    Symbolic,
}

#[derive(Clone, Debug)]
pub enum End {
    Returned,
    /// The last executed step threw.
    Threw(Ref, Option<ThrowSite>),
    /// The step after the executed ones has a null receiver, breaks a precondition, or fails an
    /// `assert`.
    Invalid,
    /// The step after the executed ones ended the path.
    Ended(Ending),
}

impl End {
    pub fn throws(&self) -> bool {
        matches!(self, Self::Threw(..))
    }
}

/// What went wrong in a step that did not finish.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    Assertion(ThrowSite),
    /// The stack overflowed in a cycle through this call.
    Recursion(MethodId, u32),
}

pub struct Executed {
    pub step: Step,
    pub result: Value,
    pub thrown: Option<Ref>,
    /// Something was thrown in it, though it may have been caught.
    pub(super) has_exception: bool,
    pub after: ChoicePoint,
    /// Its course depended on an unstable value.
    pub is_unstable: bool,
    /// The steps of the path up to its end.
    pub spent: u64,
    /// How many forks, and how many conditions, the trace had at its end.
    pub forks: usize,
    pub conditions: usize,
    closers: Vec<Closer>,
    tallies: Range<usize>,
    inputs: usize,
}

pub struct Runner<'p> {
    pub vm: Vm<'p>,
    pub catalog: &'p Catalog,
    /// What each variable of a symbolic run stands for.
    pub inputs: Vec<Variable<CaseInput>>,
    pub(super) initialisers: Initialisers,
    /// Of the last run.
    pub failure: Option<Failure>,
    /// Those of the current task.
    pub obstacles: Obstacles,
    work: u64,
    steering: Option<&'p Steering>,
    limits: Limits,
    known_closers: FxHashMap<TypeId, Vec<MethodId>>,
    base: Base,
    mode: Mode,
    executed: Vec<Executed>,
    /// How many of the executed steps returned, and so can be resumed from.
    resumable: usize,
    /// How often it has gone back to before the first step.
    restarts: u64,
    tallies: Vec<(OutcomeId, Tally)>,
    wired: Option<mocks::Wired>,
    /// The accessors of the environment that no mock answered, each with the step that called it.
    pub accessors: Vec<(usize, MethodId)>,
    /// The same for what was looked for in the test's folder.
    pub missed_files: Vec<(usize, String)>,
    /// The classes whose code a scope has answered, each with the step.
    served_by_scopes: Vec<(usize, ClassId)>,
    /// If the last run ended, the classes of the mocks whose scopes would have kept it from that.
    pub ended_behind: Vec<ClassId>,
}

impl<'p> Runner<'p> {
    pub fn new(mut vm: Vm<'p>, catalog: &'p Catalog) -> Self {
        let base = Base::here(&mut vm);
        Self {
            catalog,
            steering: None,
            work: 0,
            inputs: Vec::new(),
            initialisers: Initialisers::new(base),
            failure: None,
            obstacles: Obstacles::default(),
            limits: vm.settings.limits,
            known_closers: FxHashMap::default(),
            base,
            mode: Mode::Concrete,
            executed: Vec::new(),
            resumable: 0,
            restarts: 0,
            tallies: Vec::new(),
            wired: None,
            accessors: Vec::new(),
            missed_files: Vec::new(),
            served_by_scopes: Vec::new(),
            ended_behind: Vec::new(),
            vm,
        }
    }

    /// Keeps calls to the user's preconditions, and counts the user's goals.
    #[must_use]
    pub fn steered(mut self, steering: &'p Steering) -> Self {
        self.steering = Some(steering);
        self
    }

    /// The work of the current task, in units of about one instruction.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Those of a whole path.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Counts work that runs no Java and asks no solver.
    pub fn charge(&mut self, work: u64) {
        self.work += work;
    }

    /// Makes cases start from this state, until the next `reset`.
    pub fn rebase(&mut self, base: ChoicePoint) {
        self.base.point = base;
        self.resume(0);
        self.base.size = self.vm.heap.size();
    }

    /// Returns to the state after the first `steps` executed steps.
    pub fn resume(&mut self, steps: usize) {
        self.failure = None;
        self.executed.truncate(steps);
        self.accessors.retain(|it| it.0 < steps);
        self.missed_files.retain(|it| it.0 < steps);
        self.served_by_scopes.retain(|it| it.0 < steps);
        if steps == 0 {
            self.restarts += 1;
            self.wired = None;
            self.vm.close_scopes();
        }
        self.resumable = self.resumable.min(steps);
        let last = self.executed.last();
        self.vm
            .backtrack(last.map_or(&self.base.point, |last| &last.after));
        if steps == 0 {
            self.vm.discard_folder();
        }
        self.tallies
            .truncate(last.map_or(0, |last| last.tallies.end));
        self.inputs.truncate(last.map_or(0, |last| last.inputs));
    }

    pub fn executed(&self) -> &[Executed] {
        &self.executed
    }

    pub fn tallies(&self, step: usize) -> &[(OutcomeId, Tally)] {
        &self.tallies[self.executed[step].tallies.clone()]
    }

    /// What the step that ended the last run did before that.
    pub fn unfinished_tallies(&self) -> &[(OutcomeId, Tally)] {
        &self.tallies[self.executed.last().map_or(0, |last| last.tallies.end)..]
    }

    /// The state before a step.
    pub fn before(&self, step: usize) -> &ChoicePoint {
        step.checked_sub(1)
            .map_or(&self.base.point, |previous| &self.executed[previous].after)
    }

    pub fn run(&mut self, case: &Case, mode: Mode) -> End {
        self.run_within(case, mode, u64::MAX)
    }

    /// Runs the first steps of a case, as far as they have not just run. Says whether all returned.
    pub(super) fn stand_after(&mut self, case: &Case, steps: usize) -> bool {
        let is_wired = self.is_wired(case);
        let end = self.run_steps(&case.steps[..steps], is_wired, Mode::Concrete, u64::MAX);
        matches!(end, End::Returned)
    }

    pub(super) fn restarts(&self) -> u64 {
        self.restarts
    }

    /// Like `run`, but ends the path once a single step takes more than `allowance` instructions,
    /// or memory to match.
    pub fn run_within(&mut self, case: &Case, mode: Mode, allowance: u64) -> End {
        let is_wired = self.is_wired(case);
        let end = self.run_steps(&case.steps, is_wired, mode, allowance);
        // A mutant only runs a case that is paid for.
        if !self.vm.has_mutant() {
            self.work += CASE_WORK
                + CASE_STEP_WORK * case.len() as u64
                + TALLY_WORK * self.tallies.len() as u64;
        }
        end
    }

    fn is_wired(&self, case: &Case) -> bool {
        self.catalog.wiring.is_some() && case.is_wired(self.catalog)
    }

    fn run_steps(&mut self, steps: &[Step], is_wired: bool, mode: Mode, allowance: u64) -> End {
        // The races of one case must not leave marks in the next.
        let had_races = self.vm.forget_races();
        let starts_alike = !had_races && mode == self.mode && is_wired == self.wired.is_some();
        let reusable = if starts_alike { self.resumable } else { 0 };
        let shared = self.executed[..reusable].iter().zip(steps);
        self.resume(
            shared
                .take_while(|(done, step)| done.step == **step)
                .count(),
        );
        self.mode = mode;
        while let Some(step) = steps.get(self.executed.len()) {
            let (spent, terms) = (
                self.executed.last().map_or(0, |last| last.spent),
                self.vm.terms.len(),
            );
            let granted = self.grant(spent, allowance);
            let (result, closers) = self.execute_to_the_end(step, is_wired);
            let used = granted - self.vm.steps_left();
            self.work += CALL_WORK + used + TERM_WORK * (self.vm.terms.len() - terms) as u64;
            if self.settle_initialisers() {
                continue;
            } else if self.vm.learn_races() {
                self.vm.events = Events::default();
                self.vm.coverage.drain().for_each(drop);
                self.resume(0);
                continue;
            }
            let mut events = std::mem::take(&mut self.vm.events);
            events.unstable_ending |= events.unstable_control && self.may_throw_unstably();
            self.note_seams(&mut events, &result);
            let missed = events.missed_files.drain(..);
            (self.missed_files).extend(missed.map(|it| (self.executed.len(), it)));
            let end = self.record(step, result, closers, spent + used, &events);
            if !self.vm.has_mutant() {
                self.note_obstacles(end.as_ref(), &events, granted < allowance);
            }
            if let Some(end) = end {
                return end;
            }
        }
        End::Returned
    }

    /// Carries out a step, and tries what would follow if it were the last of a test.
    fn execute_to_the_end(
        &mut self,
        step: &Step,
        is_wired: bool,
    ) -> (Run<Option<Value>>, Vec<Closer>) {
        if self.executed.is_empty() {
            self.vm.begin_test();
        }
        let result = match is_wired && self.wired.is_none() {
            true => self.set_up().and_then(|()| self.execute(step)),
            false => self.execute(step),
        };
        let value = match result {
            Err(Stop::End(_)) => return (result, Vec::new()),
            Ok(value) => value,
            Err(_) => None,
        };
        let tried = (self.vm.take_note()).and_then(|()| self.vm.try_finalizers());
        match tried.and_then(|()| self.find_closers(step, value)) {
            Ok(closers) => (result, closers),
            Err(stop) => (Err(stop), Vec::new()),
        }
    }

    /// Grants what is left of the path's limits, and returns the steps among that.
    fn grant(&mut self, spent: u64, allowance: u64) -> u64 {
        let room = self
            .limits
            .heap_slots
            .saturating_sub(self.vm.heap.size() - self.base.size);
        self.vm.settings.limits.steps = self.limits.steps.saturating_sub(spent).min(allowance);
        self.vm.settings.limits.heap_slots = room.min(allowance.saturating_mul(2) as usize);
        self.vm.begin_path();
        self.vm.steps_left()
    }

    /// A limit is an obstacle only if it is the path's own, and not a smaller allowance.
    fn note_obstacles(&mut self, end: Option<&End>, events: &Events, has_full_limits: bool) {
        self.obstacles.unstable.extend(&events.unstable_branches);
        self.obstacles.unawaited.extend(&events.unawaited);
        self.obstacles.has_read_surroundings |= events.read_surroundings;
        let is_allowance = |reason| matches!(reason, Reason::StepLimit | Reason::HeapLimit);
        let loss = match end {
            Some(End::Ended(it)) if has_full_limits || !is_allowance(it.reason) => {
                Loss::Ended(it.clone())
            }
            Some(End::Invalid) if events.unstable_ending => Loss::Unstable,
            Some(End::Invalid) if self.failure.is_some() => Loss::FailedAssertion,
            _ => return,
        };
        let finished = self.executed.last().map_or(0, |last| last.tallies.end);
        self.obstacles
            .lose(&loss, &self.tallies[finished..], events);
    }

    fn record(
        &mut self,
        step: &Step,
        result: Run<Option<Value>>,
        closers: Vec<Closer>,
        spent: u64,
        events: &Events,
    ) -> Option<End> {
        let first_tally = self.tallies.len();
        self.tallies.extend(self.vm.coverage.drain());
        let cycle = events.cycle.filter(|_| !events.unstable_control);
        self.failure = cycle.map(|(method, insn)| Failure::Recursion(method, insn));
        // A wary run is only asked whether the case can do harm.
        let is_erratic = events.unstable_ending && !self.vm.settings.is_wary;
        let (result, end) = match (result, &events.spoiled) {
            (Err(Stop::End(ending)), _) => return Some(End::Ended(*ending)),
            (_, Some(ending)) => return Some(End::Ended(ending.clone())),
            (Ok(None) | Err(Stop::Decline), _) => return Some(End::Invalid),
            // Such a test would pass only sometimes.
            _ if is_erratic => return Some(End::Invalid),
            (Ok(Some(result)), _) => (result, None),
            (Err(Stop::Throw(exception)), _) => {
                let site = events.throw_site.filter(|site| site.exception == exception);
                // Such a test would pass only with `-ea`.
                if let Some(site) = site.filter(|&site| self.is_assertion(site)) {
                    self.failure = Some(Failure::Assertion(site));
                    return Some(End::Invalid);
                }
                (Value::VOID, Some(End::Threw(exception, site)))
            }
        };
        self.executed.push(Executed {
            step: step.clone(),
            result,
            thrown: match end {
                Some(End::Threw(exception, _)) => Some(exception),
                _ => None,
            },
            has_exception: events.throw_site.is_some(),
            after: self.vm.choice_point(),
            is_unstable: events.unstable_control,
            spent,
            forks: self.vm.trace.forks.len(),
            conditions: self.vm.trace.path.len(),
            closers,
            tallies: first_tally..self.tallies.len(),
            inputs: self.inputs.len(),
        });
        self.resumable += usize::from(end.is_none());
        end
    }

    fn is_assertion(&self, site: ThrowSite) -> bool {
        use program::analysis::branches::{Standing, standings};
        let program = self.vm.program;
        program.class(self.vm.heap.class_of(site.exception)).name == "java/lang/AssertionError"
            && (program.code(site.method).ok().flatten())
                .is_some_and(|code| standings(code)[site.insn as usize] == Standing::Assertion)
    }
}
