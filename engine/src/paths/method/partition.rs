//! The policy that splits the inputs of a call into paths that never overlap.
//!
//! Each run starts from a region of inputs, and narrows it by the conditions that it meets. What
//! each of those leaves out is a new region, so nothing is left over.

use rustc_hash::FxHashSet;
use sjvm::ForkKind;
use solver::{Answer, Effort, Model, Relation, Sort, TermId};

use super::call::{Leaf, MethodCall};
use super::inputs::{Witness, all_lengths};
use super::region::{Condition, Region, Source, copy};
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Flip, Path, Policy, Queue, Scenario, Split, Start, ask};

/// The values that one path tries for what the machine cannot reason about.
const MAX_PINNED_VALUES: usize = 16;
/// Runs that break the precondition are no paths, but they have to end too.
const RUNS_PER_PATH: usize = 20;
const MAX_HARD_QUERIES: usize = 6;
/// One hard query could overrun a smaller bound on work many times.
const WORK_FOR_HARD_QUERIES: u64 = 40_000_000;

/// The inputs that meet the first `kept` conditions of a region.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    region: usize,
    kept: usize,
    /// Whether they must break the next one.
    breaks: bool,
}

pub struct Partition {
    /// The first has all inputs.
    regions: Vec<Region>,
    paths: usize,
    hard_queries: usize,
}

impl Turn {
    fn conditions(self) -> usize {
        self.kept + usize::from(self.breaks)
    }
}

impl Partition {
    pub fn new() -> Self {
        Self {
            regions: vec![Region::default()],
            paths: 0,
            hard_queries: 0,
        }
    }

    /// Gives a leaf the conditions of its turn, and then those that only its run has met.
    fn narrow(&mut self, call: &mut MethodCall, turn: Turn, leaf: &mut Leaf) {
        let (region, vm) = (&mut self.regions[turn.region], &mut *call.vm);
        let mut inherited = region.conditions[..turn.kept].to_vec();
        inherited.extend(turn.breaks.then(|| region.opposite(turn.kept)));
        leaf.conditions = copy(&region.terms, &inherited, &mut vm.terms, &leaf.variables);
        let known: FxHashSet<TermId> = leaf.conditions.iter().map(|it| it.term).collect();
        let pins = vm.trace.forks.iter().filter(|it| it.kind == ForkKind::Pin);
        let pins: FxHashSet<usize> = pins.map(|it| it.position).collect();
        for (at, &term) in vm.trace.path.iter().enumerate() {
            let source = match pins.contains(&at) {
                true => Source::Pin,
                false => Source::Code,
            };
            (leaf.conditions)
                .extend((!known.contains(&term)).then_some(Condition { term, source }));
        }
    }

    fn solve(&mut self, call: &mut MethodCall, turn: Turn, goal: TermId) -> Answer {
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
        let (most, runs) = (call.bounds.paths, self.regions.len() - 1);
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
        let (leaf, inherited) = (&mut path.end, path.turn.conditions());
        self.narrow(call, path.turn, leaf);
        if let Some(model) = stretched(call, leaf, inherited) {
            *leaf = call.run(&leaf.witness.solved(&model));
            self.narrow(call, path.turn, leaf);
        }
        let region = self.regions.len();
        (self.regions).push(Region::new(&leaf.witness, &call.vm.terms, &leaf.conditions));
        self.paths += usize::from(leaf.is_admitted);
        let turn = |kept, breaks| Turn {
            region,
            kept,
            breaks,
        };
        let mut choices = Vec::new();
        for input in (0..leaf.is_read.len()).filter(|&it| leaf.is_read[it]) {
            let others = leaf.witness.decide(input);
            choices.extend(others.map(|it| (it, turn(inherited, false))));
        }
        path.witness = leaf.witness.clone();
        Split {
            choices,
            forks: Vec::from_iter((inherited..leaf.conditions.len()).map(|it| turn(it, true))),
            cuts: std::mem::take(&mut leaf.cuts),
            is_wanted: leaf.is_admitted,
        }
    }

    fn flip(&mut self, call: &mut MethodCall, &mut turn: &mut Turn) -> Flip {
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
        for start in starts {
            queue.push(start.turn.conditions(), start);
        }
    }
}

/// The machine pins an index to the elements that an array has in this run. With the longest
/// arrays, one path stands for what would be a path for each length.
fn stretched(call: &mut MethodCall, leaf: &Leaf, inherited: usize) -> Option<Model> {
    let mut own = leaf.conditions[inherited..].iter();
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
    best.filter(|it| *it != Model::default())
}
