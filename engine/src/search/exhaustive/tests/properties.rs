//! The search against brute force, on seeded classes.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use program::Jdk;
use sjvm::OutcomeId;
use solver::{Primitive, Solver};

use super::*;
use crate::harness::case::{Arg, Case, Step};
use crate::harness::runner::{End, Mode, Runner};
use crate::paths::completeness::Cut;
use crate::search::archive::Archive;
use crate::search::calls::{Bounds, CallSearch, ConstraintTree, Inputs, ValuePool};

const CLASSES: u64 = 16;
const MAX_CALLS: usize = 3;
const VALUES: [i64; 4] = [-1, 0, 1, 2];

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path().join("seeded");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("Cell.java"), seeded::CELL).unwrap();
    for seed in 0..CLASSES {
        let source = seeded::class(&format!("Seeded{seed}"), seed);
        fs::write(folder.join(format!("Seeded{seed}.java")), source).unwrap();
    }
    let home = judge::Jdk::pinned().unwrap().home().to_owned();
    let classes = judge::fixtures(folder).unwrap();
    Program::open(Jdk::locate(Some(&home)).unwrap(), &[classes]).unwrap()
});

fn subjects() -> impl Iterator<Item = (u64, Subject<'static>)> {
    (0..CLASSES).map(|seed| (seed, analyse(&PROGRAM, &format!("Seeded{seed}"), &[])))
}

fn constructor(subject: &Subject) -> Step {
    let catalog = &subject.catalog;
    let mut targets = catalog.targets();
    Step {
        call: targets
            .find(|&it| !catalog.invokable(it).has_receiver)
            .unwrap(),
        args: Default::default(),
    }
}

/// Every call that can follow a case, other than a second constructor, with every argument.
fn next_steps(subject: &Subject, case: &Case) -> Vec<Step> {
    let catalog = &subject.catalog;
    let calls = catalog.invokables.iter_enumerated();
    let mut steps = Vec::new();
    for (call, invokable) in calls.filter(|it| it.0 != case.steps[0].call) {
        let mut lists = vec![Vec::new()];
        for parameter in &invokable.parameters {
            let fits = |&step: &usize| {
                (case.result_type(catalog, step)).is_some_and(|it| catalog.fits(it, parameter.ty))
            };
            let results = (0..case.len()).filter(fits).map(Arg::Result);
            let args: Vec<Arg> = match catalog.ty(parameter.ty).is_value {
                true => VALUES
                    .map(|it| Arg::Number(Primitive::Int, it as u64))
                    .into(),
                false => results.chain([Arg::Null]).collect(),
            };
            let longer = |list: &Vec<Arg>| {
                let with = |arg: &Arg| list.iter().chain([arg]).cloned().collect();
                args.iter().map(with).collect::<Vec<Vec<Arg>>>()
            };
            lists = lists.iter().flat_map(longer).collect();
        }
        steps.extend(lists.into_iter().map(|args| Step {
            call,
            args: args.into(),
        }));
    }
    steps
}

/// The outcomes that one step reached, with how often.
fn hits(runner: &Runner, step: usize) -> BTreeSet<(OutcomeId, u32)> {
    let reached = runner.tallies(step).iter().filter(|it| it.1.hits > 0);
    reached
        .map(|(outcome, tally)| (*outcome, tally.hits))
        .collect()
}

fn brute_force(
    subject: &Subject,
    runner: &mut Runner,
    case: &Case,
    reached: &mut BTreeSet<OutcomeId>,
) {
    let end = runner.run(case, Mode::Concrete);
    if matches!(end, End::Returned | End::Threw(..)) {
        let tallies = runner.tallies(case.len() - 1).iter();
        let covered = tallies.filter(|it| it.1.hits > it.1.voided).map(|it| it.0);
        reached.extend(covered.filter(|&it| subject.goals.outcomes[it].is_goal));
    }
    if matches!(end, End::Returned) && case.len() <= MAX_CALLS {
        for step in next_steps(subject, case) {
            brute_force(subject, runner, &case.with(step), reached);
        }
    }
}

fn reductions(bits: u64) -> Reductions {
    let [influence, data_flow, partial_order, grouping, path_criteria] =
        [0, 1, 2, 3, 4].map(|bit| bits >> bit & 1 == 1);
    Reductions {
        generation: seqgen::Reductions {
            influence,
            data_flow,
            partial_order,
            grouping,
        },
        path_criteria,
    }
}

#[test]
fn no_mode_and_no_set_of_reductions_loses_a_branch() {
    let mut needed_every_call = 0;
    for (seed, subject) in subjects() {
        let mut shop = pool(&subject);
        let start = Case::default().with(constructor(&subject));
        let reach = |runner: &mut Runner, ()| {
            let mut reached = BTreeSet::new();
            brute_force(&subject, runner, &start, &mut reached);
            Some(reached)
        };
        let expected = shop.round(vec![()], reach).unwrap().remove(0);
        let mut covered = |calls, prune: Prune, bits| {
            let label = format!("seed {seed}, {prune:?}, reductions {bits:05b}");
            let fresh = RunnerPool::new(shop.subject, shop.settings).unwrap();
            let taken = std::mem::replace(&mut shop, fresh);
            let (summary, search) = exhaust(taken, calls, prune, reductions(bits));
            assert!(summary.complete, "{label}: {summary:?}");
            let outcomes = subject.goals.outcomes.iter_enumerated();
            let covered: BTreeSet<OutcomeId> = outcomes
                .filter(|(it, about)| about.is_goal && search.archive.covering(*it).is_some())
                .map(|it| it.0)
                .collect();
            shop = search.pool;
            covered
        };
        let concrete = covered(MAX_CALLS, Prune::Concrete(ValuePool(VALUES.into())), 0);
        assert_eq!(concrete, expected, "seed {seed}");
        let symbolic = covered(MAX_CALLS, Prune::Symbolic, 0);
        assert!(symbolic.is_superset(&expected), "seed {seed}");
        // Every class gets all reductions at once, and each set of them gets four classes.
        for bits in (0..32).filter(|bits| bits % 4 == seed % 4 || *bits == 31) {
            let unmatched = covered(MAX_CALLS, Prune::None, bits);
            assert_eq!(unmatched, symbolic, "seed {seed}, reductions {bits:05b}");
        }
        needed_every_call += u64::from(covered(MAX_CALLS - 1, Prune::Symbolic, 0) != symbolic);
    }
    assert!(needed_every_call >= CLASSES / 4, "the classes are too easy");
}

#[test]
fn a_tree_runs_each_path_once_with_inputs_that_take_it() {
    let (config, cache) = Default::default();
    let mut forked = 0;
    for (seed, subject) in subjects() {
        let archive = Archive::new(&subject);
        let explore = |runner: &mut Runner, ()| {
            let (mut claims, mut solver) =
                (archive.claims(&subject.goals), Solver::new(&config, &cache));
            let how = (Inputs::Solved, Bounds::THOROUGH);
            let mut search = CallSearch::new(runner, &mut claims, &mut solver, how);
            let mut rng = fastrand::Rng::with_seed(seed);
            let forks = (0..40)
                .map(|_| walk(&subject, &mut search, &mut rng))
                .sum::<usize>();
            assert!(
                !search.completeness.cuts.contains_key(&Cut::Strayed),
                "seed {seed}"
            );
            Some(forks)
        };
        forked += pool(&subject).round(vec![()], explore).unwrap()[0];
    }
    assert!(forked > 200, "only {forked} paths were solved for");
}

/// Checks the tree of each call of a random case, and returns how many paths were solved for.
fn walk(subject: &Subject, search: &mut CallSearch, rng: &mut fastrand::Rng) -> usize {
    let mut case = Case::default().with(constructor(subject));
    let mut solved = 0;
    for last in 1..=5 {
        let steps = next_steps(subject, &case);
        let on_receiver = steps
            .iter()
            .filter(|it| it.args.first() == Some(&Arg::Result(0)));
        let step = rng.choice(on_receiver.collect::<Vec<_>>()).unwrap().clone();
        search.runner.run(&case, Mode::Concrete);
        let earlier = |runner: &Runner| (0..last).map(|it| hits(runner, it)).collect::<Vec<_>>();
        let prefix = earlier(search.runner);
        let mut tree = ConstraintTree::new(case.with(step));
        let (mut seen, mut returned) = (BTreeSet::new(), Vec::new());
        while let Some(path) = tree.next(search) {
            let symbolic = hits(search.runner, last);
            search.runner.run(&path.case, Mode::Concrete);
            assert_eq!(earlier(search.runner), prefix, "{:?}", path.case);
            assert_eq!(hits(search.runner, last), symbolic, "{:?}", path.case);
            assert!(seen.insert(symbolic), "explored twice: {:?}", path.case);
            returned.extend(path.returned().then_some(path.case));
        }
        solved += seen.len() - 1;
        match rng.choice(returned) {
            Some(longer) => case = longer,
            None => break,
        }
    }
    solved
}
