//! Looks for cases that tell the surviving mutants from the class.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use solver::{Answer, BinaryOp, Effort, Node, Relation, Solver};

use super::vary::Climber;
use crate::harness::Subject;
use crate::harness::case::Case;
use crate::harness::mutation::{Original, Verdict};
use crate::harness::runner::{End, Mode, Runner};
use crate::search::archive::{Archive, Claims};

/// How many changes are tried from one start, and how many other mutants meet each.
const TRIES: usize = 6;
const BYSTANDERS: usize = 3;
/// A mutant that survives so many starts is most likely equivalent, and keeps no search going.
const PATIENCE: u32 = 60;
const ALLOWANCE: u64 = 100_000;

/// For each mutant, the smallest case that kills it, and how often it was hunted.
pub struct Kills {
    pub killers: Vec<Option<Arc<Case>>>,
    hunts: Vec<u32>,
}

#[derive(Default)]
pub struct Catch {
    killed: Vec<(u32, Arc<Case>)>,
    hunted: Vec<u32>,
}

impl Kills {
    pub fn new(subject: &Subject) -> Self {
        let count = subject.mutants.all.len();
        Self {
            killers: vec![None; count],
            hunts: vec![0; count],
        }
    }

    /// The live mutants that some case reaches, the least hunted first.
    pub fn survivors(&self, subject: &Subject, archive: &Archive) -> Vec<u32> {
        let is_reached = |mutant: usize| {
            subject.mutants.signs[mutant]
                .clone()
                .any(|sign| archive.holders(sign).next().is_some())
        };
        let alive =
            (0..self.killers.len()).filter(|&it| self.killers[it].is_none() && is_reached(it));
        let mut survivors: Vec<u32> = alive.map(|it| it as u32).collect();
        survivors.sort_by_key(|&it| self.hunts[it as usize]);
        survivors
    }

    pub fn is_worth_hunting(&self, mutant: u32) -> bool {
        self.hunts[mutant as usize] < PATIENCE
    }

    /// Returns how many mutants died.
    pub fn absorb(&mut self, subject: &Subject, catch: Catch) -> usize {
        let mut died = 0;
        for mutant in catch.hunted {
            self.hunts[mutant as usize] += 1;
        }
        for (mutant, case) in catch.killed {
            let known = &mut self.killers[mutant as usize];
            died += usize::from(known.is_none());
            if known
                .as_ref()
                .is_none_or(|known| case.weight(&subject.catalog) < known.weight(&subject.catalog))
            {
                *known = Some(case);
            }
        }
        died
    }
}

pub struct Hunter<'a, 'p> {
    subject: &'p Subject<'p>,
    archive: &'a Archive,
    kills: &'a Kills,
    dead: FxHashSet<u32>,
    pub catch: Catch,
}

impl<'a, 'p> Hunter<'a, 'p> {
    pub fn new(subject: &'p Subject<'p>, archive: &'a Archive, kills: &'a Kills) -> Self {
        Self {
            subject,
            archive,
            kills,
            dead: FxHashSet::default(),
            catch: Catch::default(),
        }
    }

    fn is_alive(&self, mutant: u32) -> bool {
        self.kills.killers[mutant as usize].is_none() && !self.dead.contains(&mutant)
    }

    /// `solver` is `None` where it is switched off.
    pub fn hunt(
        &mut self,
        climber: &mut Climber,
        runner: &mut Runner<'p>,
        claims: &mut Claims,
        mut solver: Option<&mut Solver>,
        mutant: u32,
    ) {
        self.catch.hunted.push(mutant);
        let signs = self.subject.mutants.signs[mutant as usize].clone();
        let hunts = self.kills.hunts[mutant as usize];
        let rng = &mut climber.composer.rng;
        let first = rng.u32(signs.clone());
        let holder = |sign| {
            if hunts == 0 {
                self.archive.holders(sign).next()
            } else {
                self.archive.reaching(sign, rng)
            }
        };
        let Some(find) = (first..signs.end)
            .chain(signs.start..first)
            .find_map(holder)
        else {
            return;
        };
        let mut aim = climber.aim(Some(first));
        let (mut parent, mut case) = (find.case.clone(), find.case.clone());
        let mut is_infected = false;
        for attempt in 0..TRIES * 3 {
            if !self.is_alive(mutant) || (attempt >= TRIES && !is_infected) {
                return;
            }
            if attempt % TRIES == 1
                && self.subject.mutants.all[mutant as usize].is_boundary
                && let Some(solver) = solver.as_deref_mut()
            {
                let source = if hunts < 2 { &parent } else { &case };
                case = on_boundary(climber, runner, solver, source, &signs).unwrap_or(case);
            }
            if self.challenge(climber, runner, claims, &mut case, mutant, find.spent)
                == Verdict::Hidden
            {
                (parent, is_infected) = (case, true);
            }
            // A state that is wrong but looks right may show in a later call.
            case = parent.clone();
            if !(is_infected
                && climber.composer.percent(60)
                && climber.composer.append(&mut case, &aim).is_some())
            {
                case = climber.mutant(&parent, &mut aim);
            }
        }
    }

    /// Tries a case, cut to the calls that ran, on one mutant and on some others that it reaches.
    fn challenge(
        &mut self,
        climber: &mut Climber,
        runner: &mut Runner<'p>,
        claims: &mut Claims,
        case: &mut Case,
        mutant: u32,
        spent: u64,
    ) -> Verdict {
        let (_, mut end) = climber.run(runner, claims, case, spent);
        case.steps.truncate(runner.executed().len());
        if !matches!(end, End::Threw(..)) {
            end = End::Returned;
        }
        let mut others = self.subject.mutants.reached(runner, 0);
        let is_candidate = matches!(end, End::Threw(..)) || others.contains(&mutant);
        let Some(mut original) = Original::of_run(runner, case, &end).filter(|_| is_candidate)
        else {
            return Verdict::Same;
        };
        others.retain(|&other| other != mutant && self.is_alive(other));
        climber.composer.rng.shuffle(&mut others);
        others.truncate(if self.kills.hunts[mutant as usize] == 0 {
            4 * BYSTANDERS
        } else {
            BYSTANDERS
        });
        let mut verdict = Verdict::Same;
        for tried in others.into_iter().chain([mutant]) {
            verdict = original.against(runner, &self.subject.mutants.all[tried as usize]);
            if verdict.kills() && case.is_printable(self.subject.program, &self.subject.catalog) {
                self.dead.insert(tried);
                self.catch.killed.push((tried, Arc::new(case.clone())));
            }
        }
        verdict
    }
}

/// The case with inputs that make the operands of a comparison equal, or one apart, since terms
/// may state a bound either way.
fn on_boundary(
    climber: &mut Climber,
    runner: &mut Runner,
    solver: &mut Solver,
    case: &Case,
    outcomes: &std::ops::Range<u32>,
) -> Option<Case> {
    runner.run_within(case, Mode::Symbolic, ALLOWANCE);
    let vm = &mut runner.vm;
    let forks: Vec<_> = vm
        .trace
        .forks
        .iter()
        .filter(|fork| fork.outcome.is_some_and(|it| outcomes.contains(&it)))
        .collect();
    let fork = climber.composer.pick(&forks)?;
    let mut condition = fork.condition;
    if let Node::Not(inner) = vm.terms.node(condition) {
        condition = inner;
    }
    let Node::Compare(_, a, mut b) = vm.terms.node(condition) else {
        return None;
    };
    let sort = vm.terms.sort(b);
    if sort.is_integer() {
        let offset = vm.terms.constant(
            sort,
            [0, 0, 1, -1i64][climber.composer.rng.usize(..4)] as u64,
        );
        b = vm.terms.binary(BinaryOp::Add, b, offset);
    }
    let goal = vm.terms.compare(Relation::Eq, a, b);
    let before = solver.work();
    solver.set_effort(Effort::Quick);
    let answer = solver.solve(&vm.terms, &vm.trace.path[..fork.position], goal);
    runner.work += solver.work() - before;
    match answer {
        Answer::Model(model) => Some(case.solved(runner.catalog, &runner.inputs, &model)),
        Answer::Infeasible | Answer::Unknown => None,
    }
}
