//! Every path through one call, the shortest conditions first.
//!
//! Each run starts from a region of inputs, and narrows it by the conditions that it meets. What
//! each of those leaves out is a new region. So the paths never overlap, and nothing is left over.

mod doubts;
mod run;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use program::{FieldId, MethodId};
use rustc_hash::FxHashMap;
use sjvm::{ChoicePoint, Formula, Vm};
use solver::{Answer, Effort, Relation, Solver, Sort, TermId, Terms};

use super::inputs::{self, Part, Variable};
use super::region::{Condition, Region, Source};
use super::state::State;
use super::summary::{Bound, Cut};
pub use run::{Leaf, why_ended};

/// The values that one path tries for what the machine cannot reason about.
const MAX_PINNED_VALUES: usize = 16;
/// Runs that break the precondition are no paths, but they have to end too.
const RUNS_PER_PATH: usize = 20;
const MAX_HARD_QUERIES: usize = 6;
const OUT_OF_TIME: &str = "the time is up; raise --budget";

#[derive(Clone, Copy)]
pub struct Bounds {
    pub paths: usize,
    /// Of strings and arrays that are inputs.
    pub length: usize,
    /// In the solver's units.
    pub work: u64,
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub method: MethodId,
    pub precondition: &'a [Formula],
    /// If not, a path ends once it has met the precondition.
    pub calls: bool,
    /// A condition that splits each path once more, after the call.
    pub goal: Option<&'a [Formula]>,
}

impl<'a> Task<'a> {
    pub fn calling(method: MethodId, precondition: &'a [Formula]) -> Self {
        Self {
            method,
            precondition,
            calls: true,
            goal: None,
        }
    }
}

/// For each input, the choices that are left. A run takes the first.
pub type Choices = Vec<Vec<usize>>;

/// The inputs that meet the first `kept` conditions of a region.
struct Pending {
    region: usize,
    kept: usize,
    /// Whether they must break the next one.
    turns: bool,
    choices: Choices,
}

pub struct Walk<'a, 'p> {
    pub vm: &'a mut Vm<'p>,
    pub solver: Solver<'a>,
    pub state: &'a State,
    pub task: Task<'a>,
    pub bounds: Bounds,
    pub variables: Vec<Variable>,
    base: ChoicePoint,
    regions: Vec<Region>,
    /// By the number of conditions, then by age.
    pending: BTreeMap<(usize, usize), Pending>,
    added: usize,
    cuts: IndexSet<Cut>,
    /// What is known of the static fields that paths have read.
    changeable: FxHashMap<FieldId, bool>,
    paths: usize,
    runs: usize,
    hard_queries: usize,
}

impl<'a, 'p> Walk<'a, 'p> {
    pub fn new(
        vm: &'a mut Vm<'p>,
        state: &'a State,
        task: Task<'a>,
        bounds: Bounds,
        solver: Solver<'a>,
    ) -> Self {
        let variables = inputs::variables(&state.inputs, bounds.length);
        let witness = variables.iter().map(|it| it.plainest()).collect();
        let mut walk = Self {
            regions: vec![Region::new(&variables, witness, &vm.terms, &[])],
            base: vm.choice_point(),
            vm,
            solver,
            state,
            task,
            bounds,
            variables,
            pending: BTreeMap::new(),
            added: 0,
            cuts: IndexSet::new(),
            changeable: FxHashMap::default(),
            paths: 0,
            runs: 0,
            hard_queries: 0,
        };
        let choices = state.inputs.iter().map(|it| (0..it.choices()).collect());
        walk.add(0, 0, false, choices.collect());
        walk
    }

    /// Runs a new path that meets the precondition, and leaves the machine at its end.
    pub fn next(&mut self) -> Option<Leaf> {
        while let Some((_, pending)) = self.pending.pop_first() {
            if self.solver.is_out_of_time() {
                return self.give_up(Bound::Budget, OUT_OF_TIME.into());
            }
            if self.solver.work() > self.bounds.work {
                return self.give_up(Bound::Solver, "the solver has used up its work".into());
            }
            let Some((witness, conditions)) = self.enter(&pending) else {
                continue;
            };
            let most = self.bounds.paths;
            if self.paths >= most || self.runs >= most.saturating_mul(RUNS_PER_PATH) {
                let detail = format!("there are more paths than {most}; raise --max-paths");
                return self.give_up(Bound::MaxPaths, detail);
            }
            self.runs += 1;
            let mut leaf = self.run(pending.region, &conditions, witness, &pending.choices);
            if let Some(witness) = self.stretched(&leaf, conditions.len()) {
                leaf = self.run(pending.region, &conditions, witness, &pending.choices);
            }
            self.split(&mut leaf, conditions.len());
            if leaf.is_admitted {
                self.paths += 1;
                return Some(leaf);
            }
        }
        None
    }

    /// Returns the machine to where it started, and says what was left unexplored.
    pub fn finish(self) -> Vec<Cut> {
        self.vm.backtrack(&self.base);
        self.cuts.into_iter().collect()
    }

    fn give_up(&mut self, bound: Bound, detail: String) -> Option<Leaf> {
        self.pending.clear();
        self.cuts.insert(Cut::new(bound, detail));
        None
    }

    fn add(&mut self, region: usize, kept: usize, turns: bool, choices: Choices) {
        let pending = Pending {
            region,
            kept,
            turns,
            choices,
        };
        self.pending
            .insert((kept + usize::from(turns), self.added), pending);
        self.added += 1;
    }

    /// Queues all that a run left out of the region that it started from.
    fn split(&mut self, leaf: &mut Leaf, inherited: usize) {
        let (region, witness) = (self.regions.len(), leaf.witness.clone());
        (self.regions).push(Region::new(
            &self.variables,
            witness,
            &self.vm.terms,
            &leaf.conditions,
        ));
        for input in (0..leaf.choices.len()).filter(|&it| leaf.is_read[it]) {
            if leaf.choices[input].len() > 1 {
                let mut others = leaf.choices.clone();
                others[input].remove(0);
                self.add(region, inherited, false, others);
                leaf.choices[input].truncate(1);
            }
        }
        for kept in inherited..leaf.conditions.len() {
            self.add(region, kept, true, leaf.choices.clone());
        }
        self.cuts.extend(leaf.cuts.iter().cloned());
    }

    /// Values that lie in a pending region, and its conditions. `None` if there are none to try.
    fn enter(&mut self, pending: &Pending) -> Option<(Vec<u64>, Vec<Condition>)> {
        let region = &mut self.regions[pending.region];
        let mut conditions = region.conditions[..pending.kept].to_vec();
        if !pending.turns {
            return Some((region.witness.clone(), conditions));
        }
        let path: Vec<TermId> = conditions.iter().map(|it| it.term).collect();
        let broken = region.conditions[pending.kept];
        let goal = region.terms.not(broken.term);
        let is_pin = broken.source == Source::Pin;
        conditions.push(Condition {
            term: goal,
            source: if is_pin { Source::Unpin } else { Source::Code },
        });
        let lengths = lengths(&self.variables, &region.variables);
        let is_short = all_lengths(
            &mut region.terms,
            &lengths,
            Relation::Le,
            self.bounds.length,
        );
        let bounded = region.terms.and(goal, is_short);
        let cut = match self.solve(pending.region, &path, bounded) {
            Answer::Model(model) => {
                let unpinned = conditions.iter().filter(|it| it.source == Source::Unpin);
                if !is_pin || unpinned.count() < MAX_PINNED_VALUES {
                    let witness = changed(&self.regions[pending.region].witness, &model);
                    return Some((witness, conditions));
                }
                let detail = format!(
                    "a value that the solver cannot follow was only tried in {MAX_PINNED_VALUES} ways"
                );
                Cut::new(Bound::Imprecise, detail)
            }
            Answer::Unknown if self.solver.is_out_of_time() => Cut::new(Bound::Budget, OUT_OF_TIME),
            Answer::Unknown => Cut::new(Bound::Solver, "the solver could not decide a condition"),
            Answer::Infeasible
                if bounded == goal
                    || self.solve(pending.region, &path, goal) == Answer::Infeasible =>
            {
                return None;
            }
            Answer::Infeasible => {
                let most = self.bounds.length;
                let detail = format!(
                    "strings and arrays were only tried up to length {most}; raise --max-length"
                );
                Cut::new(Bound::MaxLength, detail)
            }
        };
        self.cuts.insert(cut);
        None
    }

    fn solve(&mut self, region: usize, path: &[TermId], goal: TermId) -> Answer {
        let terms = &self.regions[region].terms;
        self.solver.set_effort(Effort::Normal);
        let answer = self.solver.solve(terms, path, goal);
        if answer != Answer::Unknown || self.hard_queries == MAX_HARD_QUERIES {
            return answer;
        }
        self.hard_queries += 1;
        self.solver.set_effort(Effort::Hard);
        self.solver.solve(terms, path, goal)
    }

    /// The machine pins an index to the elements that an array has in this run. With the longest
    /// arrays, one path stands for what would be a path for each length.
    fn stretched(&mut self, leaf: &Leaf, inherited: usize) -> Option<Vec<u64>> {
        let mut own = leaf.conditions[inherited..].iter();
        let pin = inherited + own.position(|it| it.source == Source::Pin)?;
        let path: Vec<TermId> = leaf.conditions[..pin].iter().map(|it| it.term).collect();
        let terms = &mut self.vm.terms;
        let (mut goal, mut best) = (terms.constant(Sort::Bool, 1), None);
        self.solver.set_effort(Effort::Quick);
        let lengths = lengths(&self.variables, &leaf.variables);
        let is_short = all_lengths(terms, &lengths, Relation::Le, self.bounds.length);
        for length in lengths {
            let is_longest = all_lengths(terms, &[length], Relation::Eq, self.bounds.length);
            let more = terms.and(goal, is_longest);
            let bounded = terms.and(more, is_short);
            if let Answer::Model(model) = self.solver.solve(terms, &path, bounded) {
                (goal, best) = (more, Some(changed(&leaf.witness, &model)));
            }
        }
        best.filter(|it| *it != leaf.witness)
    }
}

/// Those of the variables' terms that are lengths.
pub fn lengths(variables: &[Variable], terms: &[TermId]) -> Vec<TermId> {
    let all = variables.iter().zip(terms);
    all.filter_map(|(it, &term)| (it.part == Part::Length).then_some(term))
        .collect()
}

pub fn all_lengths(
    terms: &mut Terms,
    lengths: &[TermId],
    relation: Relation,
    bound: usize,
) -> TermId {
    let (always, bound) = (
        terms.constant(Sort::Bool, 1),
        terms.constant(Sort::Int, bound as u64),
    );
    lengths.iter().fold(always, |all, &length| {
        let this = terms.compare(relation, length, bound);
        terms.and(all, this)
    })
}

pub fn changed(witness: &[u64], model: &solver::Model) -> Vec<u64> {
    let mut witness = witness.to_vec();
    for (variable, bits) in model.changes() {
        witness[variable.0 as usize] = bits;
    }
    witness
}
