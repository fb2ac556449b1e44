//! The policy that splits the inputs of a call into paths that never overlap.
//!
//! Each run starts from a region of inputs, and narrows it by the conditions that it meets and the
//! references that it decides. What each of those leaves out is a new region, so nothing is left over.

mod invariants;
mod schedules;

use rustc_hash::FxHashSet;
use sjvm::ForkKind;
use solver::{Answer, Effort, Model, Relation, Sort, TermId};

use super::call::{Leaf, MethodCall};
use super::inputs::all_lengths;
use super::kept::{confirmed, realise};
use super::region::{Condition, Region, Source};
use super::shape::Shape;
use super::witness::Witness;
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Flip, Path, Policy, Queue, Scenario, Split, Start, ask};

/// The values that one path tries for what the machine cannot reason about.
const MAX_PINNED_VALUES: usize = 16;
/// Runs that break the precondition are no paths, but they have to end too.
const RUNS_PER_PATH: usize = 20;
/// A walk round a cycle meets new conditions until it hits a limit. Only so many make its path.
const MAX_CONDITIONS_TO_LIMIT: usize = 16;
const MAX_HARD_QUERIES: usize = 6;
/// One hard query could overrun a smaller bound on work many times.
const WORK_FOR_HARD_QUERIES: u64 = 40_000_000;

/// The inputs of a shape that meet the first `kept` conditions of a region.
#[derive(Clone, Default)]
pub struct Turn {
    region: usize,
    kept: usize,
    /// Whether they must break the next one.
    breaks: bool,
    shape: Shape,
    /// If it only changes the schedule of an earlier path, the search that it is part of.
    rescheduling: Option<usize>,
    /// The search of the first path that has these inputs in another schedule.
    family: Option<usize>,
}

pub struct Partition {
    /// The first has all inputs.
    regions: Vec<Region>,
    paths: usize,
    hard_queries: usize,
    /// The runs that have only looked for inputs which meet the invariants.
    checks: usize,
    reschedulings: Vec<schedules::Rescheduling>,
    /// The runs that have only changed a schedule.
    rescheduled: usize,
}

impl Turn {
    fn conditions(&self) -> usize {
        self.kept + usize::from(self.breaks)
    }
}

impl Default for Partition {
    fn default() -> Self {
        Self::of(Region::default())
    }
}

impl Partition {
    fn of(region: Region) -> Self {
        Self {
            regions: vec![region],
            paths: 0,
            hard_queries: 0,
            checks: 0,
            reschedulings: Vec::new(),
            rescheduled: 0,
        }
    }

    /// Gives a leaf the conditions of its turn, and then those that only its run has met. Returns
    /// the ways off it, as turns into the region that will hold those conditions.
    fn narrow(&mut self, call: &mut MethodCall, turn: &Turn, leaf: &mut Leaf) -> Vec<Turn> {
        let (next, vm) = (self.regions.len(), &mut *call.vm);
        let region = &mut self.regions[turn.region];
        let mut inherited = region.conditions[..turn.kept].to_vec();
        inherited.extend(turn.breaks.then(|| region.opposite(turn.kept)));
        let Some(mut conditions) = region.on_path(vm, &inherited, &leaf.variables) else {
            leaf.cuts.push(Cut::Strayed);
            leaf.is_admitted = false;
            return Vec::new();
        };
        let mut known: FxHashSet<TermId> = conditions.iter().map(|it| it.term).collect();
        let pins = vm.trace.forks.iter().filter(|it| it.kind == ForkKind::Pin);
        let pins: FxHashSet<usize> = pins.map(|it| it.position).collect();
        let (mut turns, mut shape) = (Vec::new(), &turn.shape);
        let followed = match leaf.has_hit_limit() {
            true => turn.conditions() + MAX_CONDITIONS_TO_LIMIT,
            false => usize::MAX,
        };
        let mut narrowings = leaf.narrowings.iter().peekable();
        let mut met = vm.trace.path.iter().enumerate().take(followed).peekable();
        loop {
            let narrowing =
                narrowings.next_if(|it| met.peek().is_none_or(|met| it.position <= met.0));
            let condition = match (narrowing, met.next_if(|_| narrowing.is_none())) {
                (Some(it), _) => (it.element)
                    .and_then(|it| leaf.has_element(&mut vm.terms, it))
                    .map(|it| (it, Source::Code)),
                (_, Some((at, &term))) if pins.contains(&at) => Some((term, Source::Pin)),
                (_, Some((_, &term))) => Some((term, Source::Code)),
                (None, None) => break,
            };
            let turn = |kept, breaks, shape: &Shape| Turn {
                region: next,
                kept,
                breaks,
                shape: shape.clone(),
                rescheduling: None,
                family: None,
            };
            if let Some((term, source)) = condition.filter(|it| known.insert(it.0)) {
                turns.push(turn(conditions.len(), true, shape));
                conditions.push(Condition { term, source });
            }
            if let Some(narrowing) = narrowing {
                turns.extend(
                    narrowing
                        .others
                        .iter()
                        .map(|it| turn(conditions.len(), false, it)),
                );
                shape = &narrowing.taken;
            }
        }
        leaf.conditions = conditions;
        let decided = leaf
            .witness
            .shape
            .decisions()
            .map(|it| call.state.inputs[it.0].place);
        let exist = decided.filter_map(|it| leaf.has_element(&mut vm.terms, it.element()?));
        leaf.assumed.extend(Vec::from_iter(exist));
        turns
    }

    fn solve(&mut self, call: &mut MethodCall, turn: &Turn, goal: TermId) -> Answer {
        let region = &self.regions[turn.region];
        let path = Vec::from_iter(region.conditions[..turn.kept].iter().map(|it| it.term));
        let may_try_hard =
            self.hard_queries < MAX_HARD_QUERIES && call.bounds.work >= WORK_FOR_HARD_QUERIES;
        let hard = may_try_hard.then_some(Effort::Hard).into_iter();
        let hard = hard.inspect(|_| self.hard_queries += 1);
        let efforts = [Effort::Normal].into_iter().chain(hard);
        ask(&mut call.solver, efforts, &region.terms, &path, goal)
    }
}

impl Policy<MethodCall<'_, '_>> for Partition {
    type Turn = Turn;

    /// Where there are too many paths, most turns are never taken.
    const IS_LAZY: bool = true;

    fn stop(&mut self, call: &MethodCall, is_solved: bool) -> Option<Cut> {
        let (most, runs) = (
            call.bounds.paths,
            (self.regions.len() - 1).saturating_sub(self.rescheduled),
        );
        if call.solver.is_out_of_time() {
            Some(Cut::OutOfTime)
        } else if is_solved {
            (self.paths >= most || runs >= most.saturating_mul(RUNS_PER_PATH))
                .then_some(Cut::MaxPaths(most))
        } else {
            (call.solver.work() > call.bounds.work).then_some(Cut::OutOfWork)
        }
    }

    fn split(
        &mut self,
        call: &mut MethodCall,
        path: &mut Path<Witness, Leaf, Turn>,
    ) -> Split<Witness, Turn> {
        let (leaf, turn) = (&mut path.end, &path.turn);
        let mut turns = self.narrow(call, turn, leaf);
        if turn.rescheduling.is_none()
            && let Some(model) = stretched(call, leaf, turn.conditions())
        {
            let mut witness = leaf.witness.solved(&model);
            witness.shape = turn.shape.clone();
            *leaf = call.run(&witness);
            turns = self.narrow(call, turn, leaf);
        }
        let region = Region::new(&leaf.witness, call.vm, &leaf.conditions);
        if call.defers_invariants() && !self.check_invariants(call, turn, leaf) {
            turns.clear();
            leaf.narrowings.clear();
        }
        self.regions.push(region);
        let next_schedule = self.reschedule(call, (turn, leaf), &mut turns);
        self.paths += usize::from(leaf.is_admitted && turn.rescheduling.is_none());
        path.witness = leaf.witness.clone();
        path.witness.schedule = None;
        let (forks, choices): (_, Vec<_>) = turns.into_iter().partition(|it| it.breaks);
        let untried = leaf.narrowings.iter_mut().filter_map(|it| it.cut.take());
        Split {
            choices: Vec::from_iter(
                choices
                    .into_iter()
                    .map(|it| (path.witness.clone(), it))
                    .chain(next_schedule),
            ),
            forks,
            cuts: leaf.cuts.drain(..).chain(untried).collect(),
            is_wanted: leaf.is_admitted,
        }
    }

    fn flip(&mut self, call: &mut MethodCall, turn: &mut Turn) -> Flip {
        let (region, longest) = (&mut self.regions[turn.region], call.bounds.length);
        let goal = region.opposite(turn.kept);
        let earlier = region.conditions[..turn.kept].iter();
        let values_tried = 1 + earlier.filter(|it| it.source == Source::Unpin).count();
        let is_short = all_lengths(&mut region.terms, &region.lengths, Relation::Le, longest);
        let bounded = region.terms.and(goal.term, is_short);
        match self.solve(call, turn, bounded) {
            Answer::Model(_)
                if goal.source == Source::Unpin && values_tried >= MAX_PINNED_VALUES =>
            {
                Flip::Cut(Cut::Pinned(MAX_PINNED_VALUES))
            }
            Answer::Unknown if call.solver.is_out_of_time() => Flip::Cut(Cut::OutOfTime),
            Answer::Infeasible
                if bounded != goal.term
                    && self.solve(call, turn, goal.term) != Answer::Infeasible =>
            {
                Flip::Cut(Cut::MaxLength(longest))
            }
            Answer::Model(model) => realise(
                call,
                &mut self.regions[turn.region],
                turn.kept,
                goal.term,
                model,
            ),
            answer => answer.into(),
        }
    }

    fn queue(
        &mut self,
        _: &mut MethodCall,
        _: &Path<Witness, Leaf, Turn>,
        starts: Vec<Start<Witness, Turn>>,
        queue: &mut Queue<Witness, Turn>,
    ) {
        for mut start in starts {
            start.witness.shape = start.turn.shape.clone();
            queue.push(
                start.turn.conditions() + start.turn.shape.objects().count(),
                start,
            );
        }
    }
}

/// The machine pins an index to the elements that an array has in this run. With the longest
/// arrays, one path stands for what would be a path for each length.
fn stretched(call: &mut MethodCall, leaf: &Leaf, inherited: usize) -> Option<Model> {
    let mut own = leaf.conditions.iter().skip(inherited);
    let pin = inherited + own.position(|it| it.source == Source::Pin)?;
    let path: Vec<TermId> = leaf.conditions[..pin].iter().map(|it| it.term).collect();
    let (terms, longest) = (&mut call.vm.terms, call.bounds.length);
    let (mut goal, mut best) = (terms.constant(Sort::Bool, 1), None);
    let lengths = leaf.lengths();
    let is_short = all_lengths(terms, &lengths, Relation::Le, longest);
    for length in lengths {
        let is_longest = all_lengths(terms, &[length], Relation::Eq, longest);
        let more = terms.and(goal, is_longest);
        let bounded = terms.and(more, is_short);
        let answer = ask(&mut call.solver, [Effort::Quick], terms, &path, bounded);
        if let Answer::Model(model) = answer {
            (goal, best) = (more, Some(model));
        }
    }
    let best = best.filter(|it| *it != Model::default())?;
    Some(confirmed(call, leaf, pin, best))
}
