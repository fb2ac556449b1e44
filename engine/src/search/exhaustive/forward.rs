//! The matched search: level by level, every kept state is extended by every call.
//!
//! No reduction that goes by history applies here. Matching keeps one history for each state, and
//! that may be the very one whose extension such a reduction would forbid.

use std::collections::VecDeque;
use std::sync::Arc;

use program::ClassId;
use rustc_hash::FxHashSet;
use sjvm::Ref;
use smallvec::SmallVec;
use solver::StateCondition;

use super::Rounds;
use super::states::{Found, History, State, States};
use crate::catalog::Role;
use crate::harness::case::Case;
use crate::harness::runner::Runner;
use crate::harness::shape::Shaper;
use crate::paths::completeness::{Completeness, Cut};
use crate::paths::explorer::Scenario;
use crate::search::Search;
use crate::search::calls::{
    Assignments, CallPath, CallSearch, ConstraintTree, Inputs, Scope, offered_object,
};

const TASKS: usize = 128;
const MAX_STATES_PER_TASK: usize = 24;
/// The role of the receiver among the roots. That of any other is its type.
const RECEIVER: u64 = u64::MAX;

pub struct Forward {
    states: States,
    /// The states of the last level that are still to be extended. `None` is the start.
    frontier: VecDeque<Option<Box<History>>>,
    /// How many calls the states on the frontier took.
    pub level: usize,
    pub paths: u64,
    states_per_task: usize,
    /// The numbers of the next task, and of the first of this level.
    next_task: u32,
    first_task: u32,
    prepared: FxHashSet<ClassId>,
}

/// One task's work.
struct Extension<'a> {
    scope: &'a Scope,
    kept: &'a States,
    shaper: Shaper,
    found: Found,
    order: (u32, u32),
    paths: u64,
}

impl Forward {
    pub fn new() -> Self {
        Self {
            states: States::new(),
            frontier: [None].into(),
            level: 0,
            paths: 0,
            states_per_task: 1,
            next_task: 0,
            first_task: 0,
            prepared: FxHashSet::default(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.frontier.is_empty()
    }

    pub fn states(&self) -> u64 {
        self.states.count()
    }

    pub fn round(&mut self, rounds: &mut Rounds, search: &mut Search) -> Option<Completeness> {
        let taken = self.frontier.len().min(TASKS * self.states_per_task);
        let chunks = self.frontier.make_contiguous()[..taken].chunks(self.states_per_task);
        let (scope, kept) = (&Arc::clone(&rounds.scope), &self.states);
        let tasks = (self.next_task..).zip(chunks).collect();
        let (done, completeness) = rounds.run(search, tasks, |calls, (task, histories)| {
            let mut extension = Extension {
                scope,
                kept,
                shaper: Shaper::new(!matches!(calls.inputs, Inputs::From(_))),
                found: Found::new(),
                order: (task, 0),
                paths: 0,
            };
            for history in histories {
                let case = history.as_ref().map(|it| it.prefix.with(it.last.clone()));
                extension.extend(calls, &Arc::new(case.unwrap_or_default()))?;
            }
            let initialised = calls.runner.initialised().to_vec();
            Some((extension.found, extension.paths, initialised))
        })?;

        // Digests name initial objects by address, and the next round has them all in one order.
        let known = self.prepared.len();
        self.prepared.extend(done.iter().flat_map(|it| &it.2));
        if self.prepared.len() > known {
            return Some(Completeness::default());
        }
        self.paths += done.iter().map(|it| it.1).sum::<u64>();
        let first_tasks = (self.first_task, self.next_task);
        self.next_task += done.len() as u32;
        let finds = done.into_iter().map(|it| it.0).collect();
        self.states.absorb(finds, first_tasks, || rounds.solver());
        self.frontier.drain(..taken);
        if self.frontier.is_empty() {
            self.frontier = self.states.take_frontier().map(Some).collect();
            self.states_per_task = (self.frontier.len() / TASKS).clamp(1, MAX_STATES_PER_TASK);
            self.first_task = self.next_task;
            self.level += 1;
        }
        Some(completeness)
    }
}

impl Extension<'_> {
    fn extend(&mut self, calls: &mut CallSearch, prefix: &Arc<Case>) -> Option<()> {
        let scope = self.scope;
        (!calls.solver.is_out_of_time()).then_some(())?;
        if !matches!(calls.run(prefix), crate::harness::runner::End::Returned) {
            calls.completeness.cut(Cut::Strayed);
            return Some(());
        }
        if prefix.is_empty() {
            self.keep(calls, prefix, prefix);
        }
        let steps: Vec<_> = (scope.calls.iter())
            .map(|&call| Assignments::new(calls, prefix, call))
            .collect();
        for step in steps.into_iter().flatten() {
            let role = calls.runner.catalog.invokable(step.call).role;
            let is_counted = role == Role::Target && !scope.is_creator(step.call);
            let mut tree = ConstraintTree::new(prefix.with(step));
            while let Some(path) = tree.next(calls) {
                self.paths += u64::from(is_counted && path.is_finished());
                if path.returned() && self.has_changed(calls.runner, &path) {
                    self.keep(calls, prefix, &path.case);
                }
                calls.offer(&path);
                (!calls.solver.is_out_of_time()).then_some(())?;
            }
        }
        Some(())
    }

    /// If not, the state before the last call subsumes the one after it.
    fn has_changed(&self, runner: &Runner, path: &CallPath) -> bool {
        let last = path.case.len() - 1;
        let mut writes = runner.vm.heap.writes_since(runner.before(last).heap);
        writes.next().is_some() || self.root(runner, &path.case, last).is_some()
    }

    /// The result of a step, if a later call can take it, with its role.
    fn root(&self, runner: &Runner, case: &Case, step: usize) -> Option<(u64, Ref)> {
        let object = offered_object(runner, case, step)?;
        let ty = case.result_type(runner.catalog, step)?;
        match self.scope.creation(case) == Some(step) {
            true => Some((RECEIVER - u64::from(ty.raw()), object)),
            false => self.scope.is_taken(ty).then_some((ty.raw().into(), object)),
        }
    }

    /// Keeps the state that the runner stands at, unless a known one subsumes it.
    fn keep(&mut self, calls: &mut CallSearch, prefix: &Arc<Case>, case: &Case) {
        let runner = &mut *calls.runner;
        let mut roots = SmallVec::<[(u64, Ref); 8]>::new();
        for (role, object) in (0..case.len()).filter_map(|step| self.root(runner, case, step)) {
            if !roots.contains(&(role, object)) && !roots.contains(&(RECEIVER - role, object)) {
                roots.push((role, object));
            }
        }
        roots.sort_by_key(|root| root.0);
        // A factory may have returned null, and yet no other may follow it.
        let is_made = self.scope.creation(case).is_some();
        let base = runner.before(0).heap;
        let shape = self.shaper.capture(&mut runner.vm, base, &roots) ^ u128::from(is_made);
        let (vm, slots) = (&runner.vm, &self.shaper.slots);
        let condition =
            (!slots.is_empty()).then(|| StateCondition::capture(&vm.terms, slots, &vm.trace.path));
        if (self.kept).subsume(&self.found, calls.solver, shape, condition.as_ref()) {
            return;
        }
        let history = case.steps.split_last().map(|(last, earlier)| History {
            prefix: match earlier == prefix.steps {
                true => prefix.clone(),
                false => Arc::new(case.prefix(earlier.len())),
            },
            last: last.clone(),
        });
        let goes_on = (self.scope.calls.iter()).any(|&call| self.scope.allows(case, call));
        self.order.1 += 1;
        let state = State {
            condition: condition.map(Box::new),
            history: history.filter(|_| goes_on).map(Box::new),
            is_counted: is_made || !self.scope.has_receiver(),
            order: self.order,
        };
        self.found.insert(shape, state);
    }
}
