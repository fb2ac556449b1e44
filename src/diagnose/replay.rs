//! Runs the tests that were written, with their assertions, on a new machine. What the search ran
//! besides, such as other static initialisers, thus does not count.

use std::collections::BTreeMap;

use engine::goals::Goals;
use engine::harness::case::Case;
use engine::harness::compiled::TestRunner;
use engine::harness::runner::{Mode, Runner};
use engine::harness::{RunnerPool, Subject, observe};
use index_vec::IndexVec;
use itertools::Itertools;
use program::MethodId;
use program::analysis::branches::{Account, Counts, Signal, ways};
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{Moment, OutcomeId, Probe, Run, Tally, Value, Vm, WatchPlan, WatchedMethod};

use super::Others;
use crate::existing::trial::{self, Tried};
use crate::junit::WITH_FACTORIES;
use crate::report::details::Line;
use crate::suite::{Check, Expected, Fixture, Test, Way};

/// What the set-up of a test has saved, for restoring.
type Saved = Vec<(Way, Value)>;
type Outcomes = Vec<OutcomeId>;

pub struct Replay<'p> {
    goals: &'p Goals,
    pub counts: Counts,
    /// Those that the project's own tests cover.
    pub branches_of_project: usize,
    pub lines: BTreeMap<u16, Line>,
    /// For each test, the search's outcomes of the branches in its last call.
    pub paths: Vec<Vec<OutcomeId>>,
    in_initialisers: FxHashSet<(MethodId, Signal)>,
}

/// A plan for the machine, and what each of its outcomes means.
#[derive(Default)]
struct Watch {
    plan: WatchPlan,
    signals: IndexVec<OutcomeId, (MethodId, Signal)>,
    /// The line that an outcome shows to be reached.
    lines: FxHashMap<OutcomeId, u16>,
}

impl<'p> Replay<'p> {
    pub fn of(pool: &RunnerPool<'p>, tests: &[Test], fixture: &Fixture, others: &Others) -> Self {
        let (subject, watch) = (pool.subject, Watch::of(pool.subject));
        let goals = &subject.goals;
        let mut lines: BTreeMap<u16, Line> = BTreeMap::new();
        for &line in watch.lines.values() {
            lines.entry(line).or_default().line = line;
        }
        let (mut runs, mut at_start) = run_cases(pool, &watch.plan, tests, fixture);
        let (in_suite, of_suite) = run_compiled(subject, &watch.plan, others.in_suite().iter());
        runs.extend(in_suite.into_iter().map(|it| (it.clone(), it)));
        at_start.extend(of_suite);
        let (in_project, of_project) =
            run_compiled(subject, &watch.plan, others.project.iter().copied());
        let by_project = Vec::from_iter(in_project.into_iter().flatten().chain(of_project));

        let signals =
            |all: &[OutcomeId]| FxHashSet::from_iter(all.iter().map(|&it| watch.signals[it]));
        let count = |seen: &FxHashSet<_>| {
            (goals.ledger).count(
                |it| goals.is_chosen(it),
                |method, signal| seen.contains(&(method, signal)),
            )
        };
        let mut seen = signals(&by_project);
        seen.extend(others.data.into_iter().flatten());
        let branches_of_project = count(&seen).branches.values().filter(|&&it| it).count();
        let mut paths = Vec::new();
        for (at, (all, of_last_call)) in runs.iter().enumerate() {
            for line in all.iter().filter_map(|it| watch.lines.get(it)) {
                let line = lines.entry(*line).or_default();
                line.reached = true;
                if line.tests.last() != Some(&at) {
                    line.tests.push(at);
                }
            }
            seen.extend(signals(all));
            let branch = |&outcome: &OutcomeId| match watch.signals[outcome] {
                (method, Signal::Took(insn, way)) => {
                    Some(*goals.plan.methods.get(&method)?.branches.get(&insn)? + way)
                }
                _ => None,
            };
            paths.push(of_last_call.iter().filter_map(branch).collect());
        }
        let without_test = at_start
            .iter()
            .chain(&by_project)
            .filter_map(|it| watch.lines.get(it).copied());
        for line in without_test.chain(lines_in_data(subject, others)) {
            lines.entry(line).and_modify(|it| it.reached = true);
        }
        let in_initialisers = signals(&at_start);
        seen.extend(&in_initialisers);
        Self {
            counts: count(&seen),
            branches_of_project,
            goals,
            lines,
            paths,
            in_initialisers,
        }
    }

    /// `None` for an outcome of the search that is no counted branch.
    pub fn covers(&self, outcome: OutcomeId) -> Option<bool> {
        let about = Some(&self.goals.outcomes[outcome]).filter(|it| it.is_counted)?;
        let aim = (about.insn, about.siblings.way(outcome));
        self.counts.branches.get(&(about.method, aim)).copied()
    }

    /// Whether the initialisers that the tests set off got to the instruction of an outcome.
    pub fn ran_in_initialiser(&self, outcome: OutcomeId) -> bool {
        let about = &self.goals.outcomes[outcome];
        (self.in_initialisers).contains(&(about.method, Signal::Reached(about.insn)))
    }
}

/// For each test all its outcomes and those of its last call, and then those of initialisers.
fn run_cases(
    pool: &RunnerPool,
    plan: &WatchPlan,
    tests: &[Test],
    fixture: &Fixture,
) -> (Vec<(Outcomes, Outcomes)>, Outcomes) {
    let (subject, mut settings) = (pool.subject, pool.settings);
    // Probes take steps too.
    settings.limits.steps = settings.limits.steps.saturating_mul(4);
    let vm = Vm::new(subject.program, settings, plan).expect("it started before");
    let mut runner = Runner::new(vm, &subject.catalog);
    let (saved, of_set_up) = set_up(&mut runner, fixture);
    let mut runs = Vec::from_iter(tests.iter().map(|test| run(&mut runner, test, &saved)));
    runs.iter_mut().for_each(|it| it.0.extend(&of_set_up));
    (runs, runner.initialiser_outcomes().into())
}

/// The outcomes of each of these runs, and those of initialisers.
fn run_compiled<'a>(
    subject: &Subject,
    plan: &WatchPlan,
    runs: impl Iterator<Item = &'a Tried>,
) -> (Vec<Outcomes>, Outcomes) {
    let runs = Vec::from_iter(runs);
    let classes = runs.iter().map(|it| it.class).unique().collect_vec();
    let plan = trial::plan_for(subject, plan, &classes);
    let start = || TestRunner::new(subject.program, &plan, subject.catalog.subject, false);
    let Some(mut runner) = classes.first().and_then(|_| start()) else {
        return Default::default();
    };
    let mut found = FxHashMap::default();
    let outcomes = |tried: &&Tried| {
        let tests = found
            .entry(tried.class)
            .or_insert_with(|| runner.find(tried.class).unwrap_or_default());
        let tallies = tests
            .get(tried.position)
            .into_iter()
            .flat_map(|it| runner.run(it).tallies);
        tallies
            .filter(|it| is_certain(it.1))
            .map(|it| it.0)
            .collect()
    };
    (
        runs.iter().map(outcomes).collect(),
        runner.initialiser_outcomes,
    )
}

fn lines_in_data(subject: &Subject, others: &Others) -> Vec<u16> {
    let of_method = |(&method, account): (&MethodId, &Account)| {
        let insns = account
            .covered_insns(|signal| others.data.is_some_and(|it| it.contains(&(method, signal))));
        insns
            .into_iter()
            .filter_map(move |it| subject.program.line(method, it))
    };
    subject
        .goals
        .ledger
        .methods
        .iter()
        .flat_map(of_method)
        .collect()
}

/// Saves and sets static state as the suite does, and has every test start from there. Also returns
/// the outcomes of that.
fn set_up(runner: &mut Runner, fixture: &Fixture) -> (Saved, Vec<OutcomeId>) {
    let mut saved = Vec::new();
    for handle in &fixture.handles {
        if let Some(value) = handle.way.save(runner) {
            saved.push((handle.way, value));
            if handle.first.is_some() {
                handle.way.restore(runner, value);
            }
        }
    }
    runner.vm.events = Default::default();
    let (outcomes, start) = (take_outcomes(runner), runner.vm.choice_point());
    runner.rebase(start);
    (saved, outcomes)
}

fn take_outcomes(runner: &mut Runner) -> Vec<OutcomeId> {
    let reached = runner.vm.coverage.drain().filter(|it| is_certain(it.1));
    reached.map(|it| it.0).collect()
}

/// In this plan, only the hits on a thread that nobody has waited for are void.
fn is_certain(tally: Tally) -> bool {
    tally.hits > tally.voided
}

/// The outcomes that a test reaches, and those of its last call.
fn run(runner: &mut Runner, test: &Test, saved: &Saved) -> (Vec<OutcomeId>, Vec<OutcomeId>) {
    runner.run(&test.chosen.case, Mode::Concrete);
    let afterwards = runner.aside(u64::MAX, |runner| {
        for check in &test.checks {
            runner.vm.begin_path();
            _ = assert(runner, &test.chosen.case, check);
        }
        runner.close();
        for &(way, value) in saved {
            way.restore(runner, value);
        }
        take_outcomes(runner)
    });
    let (mut all, mut of_step) = (afterwards.unwrap_or_default(), Vec::new());
    for step in 0..runner.executed().len() {
        let reached = runner.tallies(step).iter().filter(|it| is_certain(it.1));
        of_step = reached.map(|it| it.0).collect();
        all.extend(&of_step);
    }
    (all, of_step)
}

/// Runs as much of the user's code as an assertion does.
fn assert(runner: &mut Runner, case: &Case, check: &Check) -> Run<()> {
    const COLLECTION: &str = "java/util/Collection";
    const ITERATOR: &str = "java/util/Iterator";
    let Some(value) = observe::perform(runner, case, &check.view) else {
        return Ok(());
    };
    let (vm, subject) = (&mut runner.vm, runner.catalog.subject);
    let has_factories = vm.program.class(subject).test_release() >= WITH_FACTORIES;
    let (count, maker) = match &check.expected {
        Expected::List(all) | Expected::Set(all) if all.is_empty() && !has_factories => {
            return vm.invoke(COLLECTION, "isEmpty()Z", &[value]).map(drop);
        }
        Expected::List(all) if !has_factories => {
            (all.len(), "listIterator()Ljava/util/ListIterator;")
        }
        Expected::List(all) => (all.len(), "iterator()Ljava/util/Iterator;"),
        Expected::Set(all) => {
            vm.invoke(COLLECTION, "size()I", &[value])?;
            (all.len(), "iterator()Ljava/util/Iterator;")
        }
        _ => return Ok(()),
    };
    // The JDK's collections compare themselves with another through its iterator.
    let owner = if maker.starts_with("list") {
        "java/util/List"
    } else {
        COLLECTION
    };
    let iterator = vm.invoke(owner, maker, &[value])?;
    for _ in 0..count {
        vm.invoke(ITERATOR, "hasNext()Z", &[iterator])?;
        vm.invoke(ITERATOR, "next()Ljava/lang/Object;", &[iterator])?;
    }
    vm.invoke(ITERATOR, "hasNext()Z", &[iterator]).map(drop)
}

impl Watch {
    fn of(subject: &Subject) -> Self {
        let (mut watch, goals) = (Self::default(), &subject.goals);
        let places = goals.outcomes.iter().map(|it| (it.method, it.insn));
        let mut with_goals = places.into_group_map();
        for (&method, account) in &goals.ledger.methods {
            let Ok(Some(code)) = subject.program.code(method) else {
                continue;
            };
            let (mut watched, lines) = (WatchedMethod::default(), account.lines());
            for (at, insn) in (0..).zip(&code.insns) {
                let count = ways(insn, at).len() as u32;
                if count > 1 {
                    watched.branches.insert(at, watch.signals.next_idx());
                    (watch.signals).extend((0..count).map(|way| (method, Signal::Took(at, way))));
                }
            }
            let starts =
                (0..code.lines.len()).filter(|&at| at == 0 || code.lines[at] != code.lines[at - 1]);
            let jumps = code.insns.iter().flat_map(|it| it.targets()).copied();
            let catches = code.handlers.iter().map(|it| it.target);
            let places = (starts.map(|at| at as u32).chain(jumps).chain(catches))
                .chain(with_goals.remove(&method).unwrap_or_default());
            for signal in account.signals().chain(places.map(Signal::Reached)) {
                let outcome = watch.signals.next_idx();
                match signal {
                    Signal::Reached(at) if !watched.marks.contains_key(&at) => {
                        watched.marks.insert(at, outcome);
                        let line = code.lines[at as usize];
                        if lines.contains(&line) {
                            watch.lines.insert(outcome, line);
                        }
                    }
                    Signal::Passed(at) => {
                        let probes = watched.probes.entry((at, Moment::After)).or_default();
                        probes.push(Probe::Hit(outcome));
                    }
                    _ => continue,
                }
                watch.signals.push((method, signal));
            }
            watch.plan.methods.insert(method, watched);
        }
        watch.plan.seams.clone_from(&goals.plan.seams);
        watch.plan.outcomes = watch.signals.len() as u32;
        watch
    }
}
