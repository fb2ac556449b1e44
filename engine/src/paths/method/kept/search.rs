//! Explores the paths through the library's code, until one meets the target or none is left.

use sjvm::ForkKind;
use solver::{Answer, Effort, Model, Relation, TermId, UnaryOp, VarId};

use super::super::inputs::all_lengths;
use super::guesses;
use super::target::Target;
use crate::paths::completeness::Cut;
use crate::paths::explorer::{Explorer, Flip, Path, Policy, Queue, Scenario, Split, Start, ask};

const MAX_RUNS: u64 = 100;
/// In the solver's units.
const MAX_WORK: u64 = 40_000_000;
const RUNS_BEFORE_GUESSES: u64 = 4;
/// The inputs that are ruled out one by one, where the library's code is not followed exactly.
const MAX_POINTS: usize = 12;
/// Of one run. The rest of a longer path is not followed.
const MAX_FORKS: usize = 48;
/// What follows from a run comes later for each condition that it has lost.
const RANKS_PER_MISS: usize = 4;

/// Some inputs that no run has stood for yet.
#[derive(Clone, Copy)]
struct Lead {
    inputs: TermId,
    /// Other leads have these inputs too, so this one is not needed for a proof.
    is_hint: bool,
    rank: usize,
}

struct Search {
    /// The target's conditions but for the goal, and the facts about its calls.
    premises: Vec<TermId>,
    goal: TermId,
    is_short: TermId,
    runs: u64,
    points: usize,
    last_work: u64,
    needs_longer: bool,
}

pub fn search(mut target: Target) -> Flip {
    let (region, longest) = (&mut *target.region, target.call.bounds.length);
    let mut premises = region.calls.facts(&region.terms, &target.conditions);
    premises.extend(&target.conditions);
    let goal = premises.pop().expect("the goal is the last condition");
    let lengths = target.lengths().into_iter();
    let lengths = Vec::from_iter(lengths.map(|it| target.region.terms.term_of(it)));
    let mut search = Search {
        premises,
        goal,
        is_short: all_lengths(&mut target.region.terms, &lengths, Relation::Le, longest),
        runs: 0,
        points: 0,
        last_work: target.call.solver.work() + MAX_WORK,
        needs_longer: false,
    };
    let mut first = Lead {
        inputs: target.all([]),
        is_hint: false,
        rank: 0,
    };
    let proposal = match search.flip(&mut target, &mut first) {
        Flip::Solved(model) => model,
        Flip::Cut(Cut::Undecided) => Model::default(),
        verdict => return verdict,
    };
    let mut explorer = Explorer::new(target.inputs_of(&proposal), first);
    let mut has_guessed = false;
    loop {
        let path = explorer.next(&mut target, &mut search);
        let is_over = path.is_none();
        if let Some(path) = path.filter(|it| it.end.misses == 0) {
            return Flip::Solved(path.witness);
        }
        let cuts = &explorer.completeness.cuts;
        if is_over && cuts.is_empty() {
            return Flip::Infeasible;
        }
        if !has_guessed && (is_over || search.runs >= RUNS_BEFORE_GUESSES) {
            has_guessed = true;
            if let Some(model) = guesses::guess(&mut target, &proposal) {
                return Flip::Solved(model);
            }
        }
        if is_over {
            // Longer strings are no help while something else is in the way.
            let worst = cuts.keys().min_by_key(|it| match it {
                Cut::OutOfTime => 0,
                Cut::MaxLength(_) => 2,
                _ => 1,
            });
            return Flip::Cut(worst.cloned().unwrap_or(Cut::Undecided));
        }
    }
}

pub struct Replayed {
    /// The machine's terms of the target's conditions, unless the run ended early.
    conditions: Option<Vec<TermId>>,
    /// How many of them fail.
    misses: usize,
}

impl Scenario for Target<'_, '_, '_> {
    type Witness = Model;
    type End = Replayed;

    fn run(&mut self, model: &Model) -> Replayed {
        let conditions = self.replay(model, true).ok();
        let misses = conditions.as_ref().map_or(1, |it| self.misses(it));
        Replayed { conditions, misses }
    }

    fn solved(&self, _: &Model, model: &Model) -> Model {
        self.inputs_of(model)
    }
}

impl Target<'_, '_, '_> {
    /// The region's terms for some of the last run.
    fn imported(&mut self, terms: &[TermId]) -> Vec<TermId> {
        let to = &mut self.region.terms;
        let variables = Vec::from_iter(self.inputs.iter().map(|&it| to.term_of(it)));
        self.call.vm.terms.copy_into(terms, to, &variables)
    }

    /// The condition that the inputs have just these values.
    fn point(&mut self, model: &Model) -> TermId {
        let longest = self.call.bounds.length as u32;
        let spare = self
            .texts()
            .into_iter()
            .flat_map(|it| (it.0 + 1 + self.value(model, it) as u32..=it.0 + longest).map(VarId));
        let spare = Vec::from_iter(spare);
        let present = self.inputs.iter().filter(|it| !spare.contains(it));
        let values = Vec::from_iter(present.map(|&it| (it, self.value(model, it))));
        let terms = &mut self.region.terms;
        let each = values.into_iter().map(|(variable, bits)| {
            let sort = terms.type_of(variable).sort();
            let mut pair = [terms.term_of(variable), terms.constant(sort, bits)];
            if sort.is_float() {
                pair = pair.map(|it| terms.unary(UnaryOp::ToBits, it));
            }
            terms.compare(Relation::Eq, pair[0], pair[1])
        });
        let each = Vec::from_iter(each);
        self.all(each)
    }
}

impl Policy<Target<'_, '_, '_>> for Search {
    type Turn = Lead;

    const IS_LAZY: bool = true;

    fn stop(&mut self, target: &Target, _: bool) -> Option<Cut> {
        let solver = &target.call.solver;
        match solver.is_out_of_time() {
            true => Some(Cut::OutOfTime),
            false => {
                (self.runs >= MAX_RUNS || solver.work() > self.last_work).then_some(Cut::Undecided)
            }
        }
    }

    fn split(
        &mut self,
        target: &mut Target,
        run: &mut Path<Model, Replayed, Lead>,
    ) -> Split<Model, Lead> {
        self.runs += 1;
        let mut split = Split::at(Vec::new());
        let Some(conditions) = run.end.conditions.as_ref().filter(|_| run.end.misses > 0) else {
            split.cuts.push(Cut::Undecided);
            return split;
        };
        let (vm, from) = (&*target.call.vm, run.turn);
        let is_exact =
            !vm.trace.is_cut && !vm.events.unstable_control && vm.trace.path.len() <= MAX_FORKS;
        if !from.is_hint && (vm.events.read_surroundings || vm.events.unstable_control) {
            split.cuts.push(Cut::Surroundings);
        }
        let path = Vec::from_iter(vm.trace.path.iter().copied().take(MAX_FORKS));
        let forks = vm.trace.forks.iter().filter(|it| it.position <= path.len());
        let forks = Vec::from_iter(forks.copied().take(2 * MAX_FORKS));
        let (path, conditions) = (target.imported(&path), target.imported(conditions));
        let rank = from.rank + RANKS_PER_MISS * (run.end.misses - 1);
        let mut lead = |inputs, is_hint: bool, cost| {
            split.forks.push(Lead {
                inputs,
                is_hint: is_hint || from.is_hint,
                rank: rank + cost,
            });
        };
        let mut prefixes = vec![from.inputs];
        for &condition in &path {
            let before = prefixes[prefixes.len() - 1];
            prefixes.push(target.region.terms.and(before, condition));
        }
        let is_met = target.all(conditions);
        lead(target.all([prefixes[path.len()], is_met]), !is_exact, 0);
        if !path.is_empty() {
            lead(is_met, true, 1);
        }
        for (at, &condition) in path.iter().enumerate().rev() {
            let is_pin = (forks.iter()).any(|it| it.position == at && it.kind == ForkKind::Pin);
            let other = target.region.terms.not(condition);
            let cost = 2 + usize::from(is_pin);
            lead(target.all([prefixes[at], other]), !is_exact, cost);
        }
        if !is_exact {
            // A native offers some forks that the path does not rule out.
            for fork in forks.iter().filter(|it| it.kind == ForkKind::Branch) {
                let offered = target.imported(&[fork.condition])[0];
                lead(target.all([prefixes[fork.position], offered]), true, 1);
            }
        }
        if !is_exact && !from.is_hint {
            self.points += 1;
            if self.points > MAX_POINTS {
                split.cuts.push(Cut::Undecided);
                return split;
            }
            let point = target.point(&run.witness);
            let elsewhere = target.region.terms.not(point);
            lead(target.all([from.inputs, elsewhere]), false, 1);
        }
        split
    }

    fn flip(&mut self, target: &mut Target, lead: &mut Lead) -> Flip {
        let unbounded = target.all([lead.inputs, self.goal]);
        let bounded = target.all([unbounded, self.is_short]);
        let mut solve = |goal| {
            let (solver, terms) = (&mut target.call.solver, &target.region.terms);
            ask(solver, [Effort::Normal], terms, &self.premises, goal)
        };
        match solve(bounded) {
            Answer::Model(model) => Flip::Solved(model),
            _ if lead.is_hint => Flip::Infeasible,
            Answer::Unknown => Flip::Cut(Cut::Undecided),
            Answer::Infeasible if bounded == unbounded || self.needs_longer => Flip::Infeasible,
            Answer::Infeasible => {
                self.needs_longer = solve(unbounded) != Answer::Infeasible;
                match self.needs_longer {
                    true => Flip::Cut(Cut::MaxLength(target.call.bounds.length)),
                    false => Flip::Infeasible,
                }
            }
        }
    }

    fn queue(
        &mut self,
        _: &mut Target,
        _: &Path<Model, Replayed, Lead>,
        starts: Vec<Start<Model, Lead>>,
        queue: &mut Queue<Model, Lead>,
    ) {
        (starts.into_iter()).for_each(|it| queue.push(it.turn.rank, it));
    }
}
