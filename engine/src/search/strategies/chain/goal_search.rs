//! The search for one goal: the states that it has seen, and those that it has yet to go on from.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sjvm::OutcomeId;

use super::new_calls::{ALLOWANCE, NewState, explore};
use crate::catalog::InvokableId;
use crate::harness::case::Case;
use crate::harness::runner::{End, Mode};
use crate::harness::shape::{Digest, Shaper};
use crate::search::archive::Find;
use crate::search::compose::MAX_NESTING;
use crate::search::task::Task;

/// Of more, each state gets a random choice.
const MAX_SETTERS: usize = 12;
const MAX_WAITING: usize = 128;
const MAX_SEEN: usize = 8192;

pub struct GoalSearch {
    pub goal: OutcomeId,
    pub work: u64,
    /// The case that came nearest, and whether it is still to be started from.
    start: Option<(Arc<Find>, bool)>,
    seen: FxHashSet<Digest>,
    /// The oldest first.
    waiting: VecDeque<NewState>,
    turns: u32,
}

impl GoalSearch {
    pub fn new(goal: OutcomeId) -> Self {
        Self {
            goal,
            work: 0,
            start: None,
            seen: FxHashSet::default(),
            waiting: VecDeque::new(),
            turns: 0,
        }
    }

    pub fn start_from(&mut self, nearest: &Arc<Find>) {
        if (self.start.as_ref()).is_none_or(|it| !Arc::ptr_eq(&it.0, nearest)) {
            self.start = Some((nearest.clone(), true));
        }
    }

    pub fn goes_on(&self) -> bool {
        let has_start = self.start.as_ref().is_some_and(|it| it.1);
        (has_start || !self.waiting.is_empty()) && self.seen.len() < MAX_SEEN
    }

    /// Tries each setter in one state.
    pub fn advance(&mut self, task: &mut Task, shaper: &mut Shaper) {
        if let Some((nearest, is_new @ true)) = &mut self.start {
            *is_new = false;
            let nearest = nearest.clone();
            return self.begin(task, shaper, &nearest.case);
        }
        // Distances can mislead, so every other turn goes by length alone.
        self.turns += 1;
        let next = match self.turns.is_multiple_of(2) {
            true => self.waiting.iter().position_min_by(|a, b| a.rank(b)),
            false => None,
        };
        let Some(NewState { case, .. }) = self.waiting.remove(next.unwrap_or(0)) else {
            return;
        };
        let mut setters = setters(task, &case);
        task.composer.rng.shuffle(&mut setters);
        for setter in setters.into_iter().take(MAX_SETTERS) {
            if let Some(longer) = with_call(task, &case, setter) {
                self.visit(task, shaper, longer, case.len() - 1);
            }
        }
    }

    /// Starts from the case, from its last call on new objects, and from that with all that it reads set at once.
    fn begin(&mut self, task: &mut Task, shaper: &mut Shaper, nearest: &Case) {
        let mut setters = setters(task, nearest);
        if setters.is_empty() {
            return;
        }
        let mut bare = nearest.clone();
        let needed = nearest.parts_of(nearest.len() - 1);
        for step in (0..nearest.len() - 1)
            .rev()
            .filter(|it| !needed.contains(it))
        {
            bare.remove_if_unused(step);
        }
        // What a setter reads is set before it.
        setters.truncate(2 * MAX_SETTERS);
        let mut full = bare.clone();
        for setter in setters.into_iter().rev() {
            if let Some(longer) = with_call(task, &full, setter)
                && let End::Returned = task.runner.run_within(
                    &longer.prefix(longer.len() - 1),
                    Mode::Concrete,
                    ALLOWANCE,
                )
            {
                full = longer;
            }
        }
        for case in [bare, full, nearest.clone()] {
            let last = case.len() - 1;
            self.visit(task, shaper, case, last);
        }
    }

    /// The steps from `first_new` on have not run in this state.
    fn visit(&mut self, task: &mut Task, shaper: &mut Shaper, case: Case, first_new: usize) {
        (self.waiting).extend(explore(
            (task, shaper),
            self.goal,
            (case, first_new),
            &mut self.seen,
        ));
        while self.waiting.len() > MAX_WAITING {
            let newer = self.waiting.range(MAX_WAITING / 2..);
            let farthest = newer.position_max_by(|a, b| a.rank(b));
            self.waiting.remove(MAX_WAITING / 2 + farthest.unwrap_or(0));
        }
    }
}

/// The calls that can set what the last call of a case reads, the most direct first.
fn setters(task: &mut Task, case: &Case) -> Vec<InvokableId> {
    let catalog = &task.state.subject.catalog;
    let last = case.len() - 1;
    let reads = &catalog
        .graphs
        .invokable(case.steps[last].call)
        .effects
        .reads;
    let mut setters = catalog.graphs.setters(reads);
    task.runner
        .charge(40 * (reads.len() + setters.len()) as u64);
    let has_object = |ty| {
        let mut results = (0..last).filter_map(|it| case.result_type(catalog, it));
        results.any(|it| catalog.fits(it, ty))
    };
    setters.retain(|&it| {
        let invokable = catalog.invokable(it);
        invokable.is_callable() && invokable.receiver().is_none_or(has_object)
    });
    setters
}

/// The case with a call on its own objects before the last.
fn with_call(task: &mut Task, case: &Case, call: InvokableId) -> Option<Case> {
    let (composer, mut longer, mut at) = (&mut task.composer, case.clone(), case.len() - 1);
    let catalog = composer.catalog;
    let taken = |ty| {
        let fits =
            |&it: &usize| (case.result_type(catalog, it)).is_some_and(|it| catalog.fits(it, ty));
        case.steps[at].results().find(fits)
    };
    let receiver = match catalog.invokable(call).receiver() {
        Some(ty) => Some(taken(ty).or_else(|| composer.existing(case, at, ty))?),
        None => None,
    };
    composer.call(&mut longer, &mut at, call, receiver, MAX_NESTING)?;
    Some(longer)
}
