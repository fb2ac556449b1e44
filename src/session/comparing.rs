//! Drives one class through a comparison: the proof, the search, and the real JVMs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use engine::diff::{Changes, ClassChange, Comparison, Listed, Member, NEW, OLD, Target};
use engine::goals::{Criteria, Criterion};
use engine::harness::Subject;
use itertools::Itertools;
use program::MethodId;
use solver::cancel;

use super::budget::Budget;
use super::client::Client;
use super::events::Event;
use super::pipeline::{Failure, aids, new_search, seconds_since};
use super::settings::Recipe;
use crate::diff::Shown;
use crate::diff::report::{ClassDiff, Lines, Listing, MethodDiff, Verdict, method_name};
use crate::junit::Printed;
use crate::report::Place;
use crate::verify::{Verifier, VerifyError};

/// The share of a budget of time that proofs may take.
const PROOF_SHARE: f64 = 0.3;
/// However short the time, each version gets two turns.
const SURE_ROUNDS: u64 = 4;
/// Once each method differs and the class's own changed lines are reached, so many more rounds look
/// for plainer ways and for other causes: the first if no line is left and all is plain, and else the second.
const EXTRA_ROUNDS: [u64; 2] = [4, 16];
const MAX_OBSTACLES: usize = 3;

pub struct Job<'a, 'p> {
    pub changes: &'a Changes<'p>,
    pub change: ClassChange,
    pub recipe: &'a Recipe,
    pub setups: &'a [Vec<MethodId>; 2],
    pub client: Client<'a>,
}

/// With the suites of its differences. Fails if no JVM can start.
pub fn compare(
    mut job: Job,
    verifiers: &mut [&mut Verifier; 2],
) -> Result<(ClassDiff, Vec<Printed>), VerifyError> {
    let (started, programs) = (Instant::now(), job.changes.programs());
    let mut report = ClassDiff {
        class: programs[NEW].class(job.change.classes[NEW]).java_name(),
        listed: job
            .change
            .listed
            .iter()
            .map(|it| Listing::of(programs, it))
            .collect(),
        ..ClassDiff::default()
    };
    let method = |it: &engine::diff::Entry| MethodDiff {
        method: method_name(programs[NEW], it.methods[NEW]),
        changed: it.is_touched,
        ..MethodDiff::default()
    };
    report.methods = job.change.entries.iter().map(method).collect();
    let mut shown = Shown::default();
    // A defect of ours on one class should not cost the others their verdicts.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let for_proofs = match job.recipe.budget() {
            Budget::Time(time) => Budget::Time(time.mul_f64(PROOF_SHARE)),
            rounds @ Budget::Rounds(_) => rounds,
        };
        let config = job.recipe.search().solver_config;
        job.changes
            .prove(&mut job.change, &config, for_proofs.deadline(started));
        match job.change.entries.iter().all(|it| it.is_same) {
            true => Ok(()),
            false => search(&job, started, verifiers, (&mut report, &mut shown)),
        }
    }));
    cancel::checkpoint();
    match outcome {
        Ok(Ok(())) => {}
        Ok(Err(Failure::NoJvm(error))) => return Err(error),
        Ok(Err(reason)) => report.obstacles.push(reason.to_string()),
        Err(_) => report
            .obstacles
            .push("internal error; please report the message above".into()),
    }
    judge(&job, &mut shown, &mut report);
    report.seconds = seconds_since(started);
    Ok((report, shown.suites))
}

fn judge(job: &Job, shown: &mut Shown, report: &mut ClassDiff) {
    let (change, new) = (&job.change, job.changes.programs()[NEW]);
    for (at, (entry, method)) in change.entries.iter().zip(&mut report.methods).enumerate() {
        // A framework may act on an annotation, which no call shows.
        let member = Member::Method(entry.methods[NEW]);
        let is_declared_anew = (change.listed.iter())
            .any(|it| matches!(*it, Listed::Declaration(it, _) if it == member));
        method.differences = shown.by_entry.swap_remove(&at).unwrap_or_default();
        method.verdict = match () {
            () if !method.differences.is_empty() => Verdict::Differs,
            () if entry.is_same && !is_declared_anew => Verdict::Same,
            () => Verdict::NoDifferenceFound,
        };
    }
    let is_only_added = change.listed.iter().all(|it| it.is_mere_addition(new));
    let verdicts = report.methods.iter().map(|it| it.verdict);
    let of_listed = if is_only_added {
        Verdict::Same
    } else {
        Verdict::NoDifferenceFound
    };
    report.verdict = verdicts.chain([of_listed]).min().unwrap_or(of_listed);
}

fn subjects<'p>(job: &Job<'_, 'p>) -> Result<[Subject<'p>; 2], Failure> {
    let (programs, recipe) = (job.changes.programs(), job.recipe);
    let open = job.change.entries.iter().filter(|it| !it.is_same);
    let mut names =
        Vec::from_iter(open.map(|it| programs[NEW].method(it.methods[NEW]).name.clone()));
    names.extend(job.changes.names_in_exclusive_classes(&job.change));
    // Any call may set an initialiser off.
    if names.iter().any(|it| it == "<clinit>") {
        names.clone_from(&recipe.methods);
    }
    let analyse = |side: usize| {
        let mut aids = aids(programs[side], recipe, &job.setups[side]);
        aids.other_version = Some(programs[1 - side]);
        let criteria = Criteria::NONE.with(Criterion::Branch).with(Criterion::Exit);
        let mut subject = Subject::analyse(
            programs[side],
            job.change.classes[side],
            &names,
            aids,
            criteria,
        );
        subject
            .steer(&recipe.guidance)
            .map(|()| subject)
            .map_err(Failure::Steering)
    };
    let (old, new) = rayon::join(|| analyse(OLD), || analyse(NEW));
    Ok([old?, new?])
}

fn search(
    job: &Job,
    started: Instant,
    verifiers: &mut [&mut Verifier; 2],
    (report, shown): (&mut ClassDiff, &mut Shown),
) -> Result<(), Failure> {
    let (recipe, budget) = (job.recipe, job.recipe.budget());
    let mut subjects = subjects(job)?;
    let target = Target::new(job.changes, &job.change, &mut subjects);
    let searches = [
        new_search(&subjects[OLD], recipe)?,
        new_search(&subjects[NEW], recipe)?,
    ];
    let mut comparison = Comparison::new(searches, &job.change, &target);
    let lines = target.lines[NEW].len();

    let (mut is_over, mut last_open) = (!comparison.has_calls(), 0);
    if is_over {
        report
            .obstacles
            .push("no test can call the changed methods on both versions".into());
    }
    while !is_over {
        let rounds = comparison.rounds;
        let deadline = match rounds < SURE_ROUNDS {
            true => solver::Deadline::NEVER,
            false => budget.deadline(started),
        };
        job.client.tell(Event::Comparing {
            class: &report.class,
            done: budget.used(started, rounds),
            reached: comparison.reached_lines().len(),
            lines,
        });
        is_over = matches!(budget, Budget::Rounds(most) if rounds >= most)
            || deadline.has_passed()
            || comparison.round(deadline).is_none();
        if !comparison.differences.is_empty() {
            for verifier in verifiers.iter_mut() {
                verifier.start().map_err(Failure::NoJvm)?;
            }
        }
        if comparison.open_entries().next().is_some() || !comparison.has_reached_own_lines() {
            last_open = comparison.rounds;
        }
        let may_improve = comparison.reached_lines().len() < lines || !comparison.is_plain();
        if is_over || comparison.rounds > last_open + EXTRA_ROUNDS[usize::from(may_improve)] {
            job.client.tell(Event::Verifying {
                class: &report.class,
            });
            shown
                .confirm(&mut comparison, verifiers, recipe.style())
                .map_err(Failure::NoJvm)?;
            is_over |= comparison.open_entries().next().is_none();
        }
    }
    record(&comparison, &target, report);
    if shown.has_left_some(&comparison) {
        let reason = "more methods differ on the SJVM than were confirmed; name one with --method";
        report.obstacles.push(reason.into());
    } else if shown.unconfirmed > 0 && shown.by_entry.is_empty() {
        report
            .obstacles
            .push("the versions differ on the SJVM, but a real JVM did not confirm that".into());
    }
    Ok(())
}

fn record(comparison: &Comparison, target: &Target, report: &mut ClassDiff) {
    let program = comparison.subjects()[NEW].program;
    for (at, method) in report.methods.iter_mut().enumerate() {
        let lines = &target.by_entry[NEW][at];
        method.lines = Lines {
            changed_lines: lines.len(),
            reached_lines: lines
                .iter()
                .filter(|&&it| comparison.reached.contains(&(at, it)))
                .count(),
        };
    }
    let reached = comparison.reached_lines();
    let missed = target.lines[NEW]
        .iter()
        .enumerate()
        .filter(|it| !reached.contains(&it.0));
    report.missed_lines = missed
        .map(|(_, it)| Place::of(program, it.0, it.1))
        .collect();
    report.lines = Lines {
        changed_lines: target.lines[NEW].len(),
        reached_lines: reached.len(),
    };
    (report.rounds, report.compared) = (comparison.rounds, comparison.compared);
    let endings = comparison
        .searches
        .iter()
        .flat_map(|it| &it.statistics.endings);
    let endings = endings
        .sorted_by_key(|it| std::cmp::Reverse(it.1))
        .map(|it| it.0);
    // They explain nothing where all of the change was reached on both versions.
    let endings = comparison
        .endings
        .iter()
        .chain(endings.filter(|_| !report.missed_lines.is_empty()));
    let worded = endings.map(|it| {
        format!(
            "some runs ended early: {}",
            engine::paths::method::why_ended(it)
        )
    });
    report
        .obstacles
        .extend(worded.unique().take(MAX_OBSTACLES).collect_vec());
}
