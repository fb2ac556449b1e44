//! Looks for cases that tell the surviving mutants from the class.

use std::sync::Arc;

use index_vec::{IndexVec, index_vec};
use program::analysis::mutants::Family;
use sjvm::{Fork, Outcomes};
use solver::{Answer, BinaryOp, Effort, Node, Relation};

use super::vary::Vary;
use crate::catalog::Role;
use crate::findings::failures::is_accident;
use crate::harness::Subject;
use crate::harness::case::{Arg, Case};
use crate::harness::mutation::{MutantId, Original, Verdict};
use crate::harness::runner::End;
use crate::harness::values::from_integer;
use crate::paths::explorer::Scenario;
use crate::search::Options;
use crate::search::archive::{Find, Novelty};
use crate::search::strategy::Strategy;
use crate::search::task::{State, SymbolicCase, Task};

/// It waits while goals fall easily, and then leads for as long as mutants do.
const SHARE_BESIDE_GOALS: f64 = 0.03;
const LEADING_SHARE: f64 = 1.5;
const USUAL_SHARE: f64 = 0.2;
/// How many changes are tried from one start, and how many other mutants meet each.
const TRIES: usize = 6;
const BYSTANDERS: usize = 3;
/// A mutant that survives so many starts is most likely equivalent, and keeps no search going.
const PATIENCE: u32 = 60;
/// So many hunts of another mutant count as much as one of a slip.
const SLIP_COST: u32 = 6;
/// In so many hunts, a dropped call is taken for a check of the arguments.
const SPOILING_HUNTS: u32 = 3;
/// A library compares two dates or big numbers within so many forks of its caller's branch.
const FORKS_OF_A_COMPARISON: usize = 3;
const ALLOWANCE: u64 = 100_000;

pub struct Kill {
    /// How often each mutant was hunted.
    hunts: IndexVec<MutantId, u32>,
    share: f64,
}

pub struct Job {
    mutants: Vec<MutantId>,
    /// How many hunts it made, going round those.
    hunts: usize,
}

impl<'p> Strategy<'p> for Kill {
    type Job = Job;

    fn new(subject: &Subject, options: &Options) -> Option<Self> {
        let hunts = index_vec![0; subject.mutants.all.len()];
        (options.depth && !hunts.is_empty()).then_some(Self {
            hunts,
            share: SHARE_BESIDE_GOALS,
        })
    }

    fn share(&self) -> f64 {
        self.share
    }

    fn plan(&mut self, state: State, tasks: usize) -> Vec<Job> {
        let mut survivors: Vec<MutantId> = survivors(state).collect();
        survivors.sort_by_key(|&it| self.effort(state, it));
        let job = |first| Job {
            mutants: (survivors.iter().copied().skip(first).step_by(tasks)).collect(),
            hunts: 0,
        };
        (0..tasks).map(job).collect()
    }

    fn run(&self, job: &mut Job, task: &mut Task<'_, 'p>) {
        if job.mutants.is_empty() {
            return Vary.run(&mut (), task);
        }
        while task.next_turn() {
            self.hunt(task, job.mutants[job.hunts % job.mutants.len()]);
            job.hunts += 1;
        }
    }

    fn merge(&mut self, state: State, jobs: Vec<Job>, _: &[(Novelty, Arc<Find>)]) {
        let gains = &state.statistics.gains;
        self.share = match state.has_wanted_goal() {
            true if gains.are_goals_yielding() => SHARE_BESIDE_GOALS,
            true if !(gains.has_hope_of_kills() && self.has_more(state)) => USUAL_SHARE,
            _ => LEADING_SHARE,
        };
        for job in jobs {
            for &mutant in job.mutants.iter().cycle().take(job.hunts) {
                self.hunts[mutant] += 1;
            }
        }
    }

    fn has_more(&self, state: State) -> bool {
        survivors(state).any(|it| self.effort(state, it) < PATIENCE)
    }
}

/// The live mutants that some case reaches.
fn survivors(state: State) -> impl Iterator<Item = MutantId> {
    let is_reached = move |sign| state.archive.holders(sign).next().is_some();
    let signs = state.subject.mutants.signs.iter_enumerated();
    signs
        .filter(move |&(it, signs)| state.archive.is_alive(it) && signs.iter().any(is_reached))
        .map(|(mutant, _)| mutant)
}

fn is_alive(task: &Task, mutant: MutantId) -> bool {
    task.state.archive.is_alive(mutant) && !task.claims.has_killed(mutant)
}

impl Kill {
    fn effort(&self, state: State, mutant: MutantId) -> u32 {
        match state.subject.mutants.all[mutant].family {
            Family::Slip => SLIP_COST * self.hunts[mutant] + 1,
            Family::Plain | Family::Boundary => self.hunts[mutant],
        }
    }

    fn hunt(&self, task: &mut Task, mutant: MutantId) {
        let State {
            subject,
            archive,
            options,
            ..
        } = task.state;
        let (signs, hunts) = (subject.mutants.signs[mutant], self.hunts[mutant]);
        let rng = &mut task.composer.rng;
        let first = signs.first + rng.u32(..signs.count);
        let is_fit = |it: &&Arc<Find>| !it.case.ends_aside(&subject.catalog);
        let holder = |sign| match hunts {
            0 => archive.holders(sign).find(is_fit),
            _ => (0..3)
                .find_map(|_| archive.reaching(sign, rng).filter(is_fit))
                .or_else(|| archive.reaching(sign, rng)),
        };
        let from_first = signs.iter().cycle().skip(signs.way(first) as usize);
        let Some(find) = from_first.take(signs.count as usize).find_map(holder) else {
            return;
        };
        let mut aim = task.aim(Some(first));
        let (mut parent, mut case) = (find.case.clone(), find.case.clone());
        let mut is_infected = false;
        for attempt in 0..TRIES * 3 {
            if !is_alive(task, mutant) || (attempt >= TRIES && !is_infected) {
                return;
            }
            let about = &subject.mutants.all[mutant];
            if attempt % TRIES == 1 && about.moves_bound() && options.solver {
                let source = if hunts < 2 || hunts % 2 == 1 {
                    &parent
                } else {
                    &case
                };
                case = on_boundary(task, source, signs).unwrap_or(case);
            } else if attempt % 2 == 1
                && hunts < SPOILING_HUNTS
                && attempt < TRIES
                && (about.skips_instruction() || about.text().is_some())
            {
                case = spoiled(task, &find.case, about.text()).unwrap_or(case);
            }
            if self.challenge(task, &mut case, mutant, find.spent) == Verdict::Hidden {
                (parent, is_infected) = (case, true);
            }
            // A state that is wrong but looks right may show in a later call.
            case = parent.clone();
            if !(is_infected
                && task.composer.percent(60)
                && task.composer.append(&mut case, &aim).is_some())
            {
                case = task.variant(&parent, &mut aim);
            }
        }
    }

    /// Tries a case, cut to the calls that ran, on one mutant and on some others that it reaches.
    fn challenge(&self, task: &mut Task, case: &mut Case, mutant: MutantId, spent: u64) -> Verdict {
        let subject = task.state.subject;
        let (_, mut end) = task.try_variant(case, spent);
        case.steps.truncate(task.runner.executed().len());
        if !matches!(end, End::Threw(..)) {
            end = End::Returned;
        }
        let spent = task.runner.executed().last().map_or(0, |it| it.spent);
        let mut others = subject.mutants.reached(task.runner, 0);
        // What only the JDK does or refuses says nothing about the class.
        let is_about_subject = case.steps.last().is_some_and(|last| {
            let invokable = subject.catalog.invokable(last.call);
            let only_asks = !end.throws() && invokable.parameters_after_receiver().is_empty();
            let mut tallies = task.runner.tallies(case.len() - 1).iter();
            invokable.role == Role::Target
                || only_asks
                || tallies.any(|it| subject.goals.outcomes[it.0].is_goal)
        });
        let is_candidate = is_about_subject
            && !case.ends_aside(&subject.catalog)
            && if end.throws() {
                !is_accident(task.runner, &end)
            } else {
                others.contains(&mutant)
            };
        let Some(mut original) =
            Original::of_run(&subject.goals, task.runner, case, &end).filter(|_| is_candidate)
        else {
            return Verdict::Same;
        };
        others.retain(|&other| other != mutant && is_alive(task, other));
        task.composer.rng.shuffle(&mut others);
        let count = BYSTANDERS * if self.hunts[mutant] == 0 { 4 } else { 1 };
        let (slips, mut others): (Vec<_>, Vec<_>) =
            (others.into_iter()).partition(|&it| subject.mutants.all[it].family == Family::Slip);
        others.truncate(count);
        others.extend(slips.into_iter().take(count / BYSTANDERS));
        let mut verdict = Verdict::Same;
        for tried in others.into_iter().chain([mutant]) {
            verdict = original.against(task.runner, &subject.mutants.all[tried]);
            if verdict.kills() && case.is_printable(subject.program, &subject.catalog) {
                let case = case.clone();
                task.claims.kill(tried, Find { case, spent });
            }
        }
        verdict
    }
}

/// The case with one value of its last call, or of the answers to that, such as a check would refuse.
/// A text becomes the `wanted` one, if there is one.
fn spoiled(task: &mut Task, case: &Case, wanted: Option<&[u16]>) -> Option<Case> {
    let catalog = &task.state.subject.catalog;
    let places = (0..case.len()).flat_map(|step| {
        let (invokable, is_last) = (case.invokable(catalog, step), step + 1 == case.len());
        let positions = usize::from(invokable.has_receiver)..case.steps[step].args.len();
        let is_input = move |&it: &usize| {
            is_last || (!invokable.is_key(it) && matches!(case.steps[step].args[it], Arg::Text(_)))
        };
        positions.filter(is_input).map(move |it| (step, it))
    });
    let (step, position) = task.composer.pick(&Vec::from_iter(places))?;
    let (mut case, rng) = (case.clone(), &mut task.composer.rng);
    match &mut case.steps[step].args[position] {
        Arg::Text(text) if let Some(wanted) = wanted => *text = wanted.into(),
        Arg::Text(text) => *text = rng.choice(["", "a", "\n"])?.encode_utf16().collect(),
        Arg::Number(ty, bits) => *bits = from_integer(*ty, rng.i64(-1..=0)),
        other => *other = Arg::Null,
    }
    case.drop_unused(catalog);
    Some(case)
}

/// The case with inputs that make the operands of a comparison equal, or one apart, since terms
/// may state a bound either way.
fn on_boundary(task: &mut Task, case: &Case, outcomes: Outcomes) -> Option<Case> {
    let mut scenario = SymbolicCase {
        task,
        allowance: ALLOWANCE,
    };
    scenario.run(case);
    let (vm, composer) = (&mut scenario.task.runner.vm, &mut scenario.task.composer);
    let is_own = |fork: &&Fork| fork.outcome.is_some_and(|it| outcomes.contains(it));
    let mut forks = Vec::from_iter(vm.trace.forks.iter().filter(is_own));
    if forks.is_empty() {
        let before = |it: &&Fork| it.outcome.is_none();
        forks.extend(
            vm.trace
                .forks
                .iter()
                .rev()
                .filter(before)
                .take(FORKS_OF_A_COMPARISON),
        );
    }
    let mut fork = *composer.pick(&forks)?;
    let comparison = match vm.terms.node(fork.condition) {
        Node::Not(inner) => vm.terms.node(inner),
        node => node,
    };
    let Node::Compare(_, a, mut b) = comparison else {
        return None;
    };
    let sort = vm.terms.sort(b);
    if sort.is_integer() {
        let offset = [0, 0, 1, -1i64][composer.rng.usize(..4)];
        let offset = vm.terms.constant(sort, offset as u64);
        b = vm.terms.binary(BinaryOp::Add, b, offset);
    }
    fork.condition = vm.terms.compare(Relation::Eq, a, b);
    match scenario.ask(Effort::Quick, &fork, None) {
        Answer::Model(model) => Some(scenario.solved(case, &model)),
        Answer::Infeasible | Answer::Unknown => None,
    }
}
