//! Runs a case against the class and against its mutants, and says how a test could tell them apart.

use std::hash::{Hash, Hasher};

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use program::analysis::mutants::{self, Mutant};
use program::{ClassId, Code, Insn, MethodId, Program};
use rustc_hash::{FxHashMap, FxHasher};
use sjvm::{OutcomeId, Outcomes, Reason, Tally, WatchedMethod};
use smallvec::SmallVec;

use super::case::Case;
use super::observe::{self, Expected, View};
use super::runner::{End, Mode, Runner};
use crate::catalog::is_bare_hash;
use crate::goals::{Goals, Outcome};

/// A mutant that takes this many steps more than ten times the original's does not end.
const ENDLESS: u64 = 30_000;

index_vec::define_index_type! {
    pub struct MutantId = u32;
}

#[derive(Default)]
pub struct Mutants {
    pub all: IndexVec<MutantId, Mutant>,
    /// For each, the outcomes of which a run has one soon after the mutated instruction.
    pub signs: IndexVec<MutantId, Outcomes>,
    /// By outcome, the mutants that it is a sign of.
    by_sign: IndexVec<OutcomeId, Vec<MutantId>>,
}

impl Mutants {
    pub fn new(program: &Program, nest: &[ClassId], goals: &Goals) -> Self {
        let mut found = Self {
            by_sign: index_vec![Vec::new(); goals.outcomes.len()],
            ..Self::default()
        };
        // A hash code may be any number.
        for method in (program.methods_in(nest)).filter(|it| !is_bare_hash(program, it.id)) {
            let (Some(watched), Ok(Some(code))) =
                (goals.plan.methods.get(&method.id), program.code(method.id))
            else {
                continue;
            };
            for mutant in mutants::of_method(program, method, code) {
                let next = next_outcome(code, watched, mutant.insn).map(|it| &goals.outcomes[it]);
                let has_goal =
                    |next: &&Outcome| (next.siblings.iter()).any(|it| goals.outcomes[it].is_goal);
                let is_written = goals.is_written(method.id, mutant.insn);
                if let Some(next) = next.filter(|it| is_written && has_goal(it)) {
                    for sign in next.siblings.iter() {
                        found.by_sign[sign].push(found.all.next_idx());
                    }
                    found.signs.push(next.siblings);
                    found.all.push(mutant);
                }
            }
        }
        found
    }

    /// The mutants that the runner's last run would have met from a step on, in order.
    pub fn reached(&self, runner: &Runner, from: usize) -> Vec<MutantId> {
        let tallies = (from..runner.executed().len()).flat_map(|step| runner.tallies(step));
        self.met_by(tallies)
    }

    /// The mutants that a run with these tallies would have met, in order.
    pub fn met_by<'a>(
        &self,
        tallies: impl Iterator<Item = &'a (OutcomeId, Tally)>,
    ) -> Vec<MutantId> {
        let signs = tallies
            .filter(|(_, tally)| tally.hits > 0)
            .filter_map(|(outcome, _)| self.by_sign.get(*outcome));
        let mut reached: Vec<MutantId> = signs.flatten().copied().collect();
        reached.sort_unstable();
        reached.dedup();
        reached
    }
}

fn next_outcome(code: &Code, watched: &WatchedMethod, from: u32) -> Option<OutcomeId> {
    let successor = |&at: &u32| match *code.insns.get(at as usize)? {
        Insn::Goto { target } => Some(target),
        _ => Some(at + 1),
    };
    let mut ahead = std::iter::successors(Some(from), successor).take(code.insns.len());
    ahead.find_map(|at| {
        watched
            .branches
            .get(&at)
            .or(watched.marks.get(&at))
            .copied()
    })
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The mutant did not run, or left no trace.
    Same,
    /// It left another state behind, but no view shows that.
    Hidden,
    /// It throws where the class does not or the other way round, or never ends.
    Fails,
    /// These views show something else.
    Shows(SmallVec<[u16; 4]>),
}

impl Verdict {
    pub fn kills(&self) -> bool {
        matches!(self, Self::Fails | Self::Shows(_))
    }
}

/// What a case does on the class itself.
pub struct Original<'a> {
    case: &'a Case,
    throws: Option<ClassId>,
    state: u64,
    allowance: u64,
    /// For each method that it runs, the steps before the first that does.
    untouched: FxHashMap<MethodId, usize>,
    /// Looked at only once some mutant has changed the state.
    seen: Option<(Vec<View>, Vec<Option<Expected>>)>,
    /// Otherwise a verdict names only the first view that shows a mutant.
    wants_all_views: bool,
}

impl<'a> Original<'a> {
    /// Takes the run that the runner has just made, if it got to the end of the case's last call.
    pub fn of_run(goals: &Goals, runner: &mut Runner, case: &'a Case, end: &End) -> Option<Self> {
        let last = runner
            .executed()
            .last()
            .filter(|_| runner.executed().len() == case.len())?;
        let allowance = ENDLESS + 10 * last.spent;
        let throws = match *end {
            End::Threw(exception, _) => Some(runner.vm.heap.class_of(exception)),
            _ => None,
        };
        // An exception can leave a method before it has counted anything.
        let plain_steps = (runner.executed().iter())
            .take_while(|it| !it.has_exception)
            .count();
        let mut untouched = FxHashMap::default();
        for step in 0..case.len() {
            let methods = runner
                .tallies(step)
                .iter()
                .map(|it| goals.outcomes[it.0].method);
            methods
                .dedup()
                .for_each(|it| _ = untouched.entry(it).or_insert(step.min(plain_steps)));
        }
        Some(Self {
            case,
            untouched,
            throws,
            state: state(runner),
            allowance,
            seen: None,
            wants_all_views: false,
        })
    }

    /// Counts only these views, with these values.
    #[must_use]
    pub fn seeing(self, views: Vec<View>, values: Vec<Option<Expected>>) -> Self {
        Self {
            seen: Some((views, values)),
            wants_all_views: true,
            ..self
        }
    }

    pub fn against<'p>(&mut self, runner: &mut Runner<'p>, mutant: &'p Mutant) -> Verdict {
        if self.seen.is_none() {
            let verdict = self.with_mutant(runner, mutant);
            if verdict != Verdict::Hidden {
                return verdict;
            }
            let views = observe::views(runner, self.case);
            let values =
                observe::look_after(runner, self.case, &views, self.allowance).map(|it| it.1);
            let mut values = values.unwrap_or_default();
            for (view, value) in views.iter().zip(&mut values) {
                value.take_if(|it| !view.is_assertable(runner.vm.program, runner.catalog, it));
            }
            self.seen = Some((views, values));
        }
        self.with_mutant(runner, mutant)
    }

    fn with_mutant<'p>(&self, runner: &mut Runner<'p>, mutant: &'p Mutant) -> Verdict {
        let mut untouched = self.untouched.get(&mutant.method).copied().unwrap_or(0);
        if untouched == 0 || !runner.stand_after(self.case, untouched) {
            untouched = 0;
            runner.resume(0);
        }
        if runner.vm.plant_mutant(mutant).is_err() {
            return Verdict::Same;
        }
        let restarts = runner.restarts();
        let end = runner.run_within(self.case, Mode::Concrete, self.allowance);
        // The views run on the class itself: a mutant in an observer is for a test of that observer.
        let verdict = match runner.vm.remove_mutant() {
            true => self.compare(runner, end),
            false => Verdict::Same,
        };
        // A race or an initialiser has the whole case run again, and then with the mutant.
        runner.resume(if runner.restarts() == restarts {
            untouched
        } else {
            0
        });
        verdict
    }

    fn compare(&self, runner: &mut Runner, end: End) -> Verdict {
        let is_complete = runner.executed().len() == self.case.len();
        match (end, self.throws) {
            (End::Returned, None) => {}
            (End::Threw(exception, _), Some(class))
                if is_complete && runner.vm.is_instance(exception, class) => {}
            (End::Ended(ending), _)
                if !matches!(
                    ending.reason,
                    Reason::StepLimit | Reason::StackLimit | Reason::HeapLimit
                ) =>
            {
                return Verdict::Same;
            }
            _ => return Verdict::Fails,
        }

        if state(runner) == self.state {
            return Verdict::Same;
        }
        let Some((views, values)) = &self.seen else {
            return Verdict::Hidden;
        };
        let differing = observe::differences(
            runner,
            self.case,
            (views, values),
            self.allowance,
            self.wants_all_views,
        );
        if differing.is_empty() {
            Verdict::Hidden
        } else {
            Verdict::Shows(differing.into_iter().map(|it| it as u16).collect())
        }
    }
}

/// A hash of all that the last run allocated, wrote and returned. It holds ids, so compare it only.
fn state(runner: &mut Runner) -> u64 {
    let (heap, start) = (&runner.vm.heap, runner.before(0).heap);
    let mut hasher = FxHasher::default();
    let fresh = heap.allocated_since(start);
    let written = heap
        .writes_since(start)
        .map(|(address, _)| heap.get(address));
    for value in fresh
        .iter()
        .copied()
        .chain(written)
        .chain(runner.executed().iter().map(|it| it.result))
    {
        { value.bits }.hash(&mut hasher);
    }
    runner.charge(fresh.len() as u64 / 4);
    hasher.finish()
}
