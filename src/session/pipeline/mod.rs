//! Drives one class through the stages.

mod findings;
mod gaps;
mod job;
mod needs;
mod no_tests;
mod progress;
mod searching;
mod update;
mod user_goals;
mod verification;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use engine::catalog::access::Access;
use engine::catalog::{Aids, Mockito};
use engine::harness::{RunnerPool, Subject};
use engine::search::Search;
use program::{MethodId, Program};
use sjvm::Ending;
use solver::cancel;

use super::budget::Budget;
use super::settings::Recipe;
use super::settings::values::Mocks;
use crate::diagnose::{self, Others, Searched};
use crate::existing::review::{Review, ReviewError};
use crate::existing::{scope, trial};
use crate::junit::{self, Printed};
use crate::report::{ClassReport, Status};
use crate::suite;
use crate::verify::{Verifier, VerifyError};
use gaps::Gaps;
pub use job::{Depth, Earlier, Effort, Job, Product};
use progress::Progress;
use update::Update;
use user_goals::UserGoals;
use verification::VerificationError;

/// Why a class gets no suite.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Steering(String),
    #[error("the SJVM cannot start on this JDK: {}: {}", .0.reason.describe(), .0.detail)]
    NoMachine(Ending),
    #[error(transparent)]
    NoJvm(VerifyError),
    #[error(transparent)]
    Verification(#[from] VerificationError),
    #[error(transparent)]
    Review(#[from] ReviewError),
    #[error("{0}")]
    NoTests(String),
}

/// The report of a class, and what is to become of its suite. Fails if no JVM can start.
pub fn generate(
    program: &Program,
    job: &mut Job,
    verifier: &mut Verifier,
) -> Result<(ClassReport, Product), VerifyError> {
    let started = Instant::now();
    let mut report = ClassReport {
        class: program.class(job.class).java_name(),
        ..ClassReport::default()
    };
    // A defect of ours on one class should not cost the others their suites.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        run_stages(program, job, verifier, &mut report)
    }));
    // Cancelling unwinds too, and is no defect.
    cancel::checkpoint();
    let mut product = Product::Nothing;
    match outcome {
        Ok(Ok(made @ (Product::Nothing | Product::NoCode))) => {
            (report.status, product) = (Status::Skipped, made)
        }
        Ok(Ok(made)) => (report.status, product) = (Status::Written, made),
        Ok(Err(Failure::NoJvm(error))) => return Err(error),
        Ok(Err(reason)) => report.reason = Some(reason.to_string()),
        Err(_) => report.reason = Some("internal error; please report the message above".into()),
    }
    report.seconds = seconds_since(started);
    Ok((report, product))
}

pub fn seconds_since(start: Instant) -> f64 {
    (start.elapsed().as_secs_f64() * 1000.0).round() / 1000.0
}

pub fn aids<'a>(program: &Program, recipe: &Recipe, setups: &'a [MethodId]) -> Aids<'a> {
    Aids {
        setups,
        mockito: Mockito::find(program).filter(|_| recipe.mocks == Mocks::Mockito),
        // An exhaustive search tells states apart by their objects alone.
        has_folder: !recipe.exhaustive && junit::has_folders(program, recipe.style().framework),
        other_version: None,
    }
}

fn analyse<'p>(program: &'p Program, job: &Job) -> Result<Subject<'p>, Failure> {
    let (recipe, aids) = (job.recipe, aids(program, job.recipe, job.setups));
    let mut subject =
        Subject::analyse(program, job.class, &recipe.methods, aids, recipe.criteria());
    subject.steer(&recipe.guidance).map_err(Failure::Steering)?;
    Ok(subject)
}

pub fn new_search<'p>(subject: &'p Subject<'p>, recipe: &Recipe) -> Result<Search<'p>, Failure> {
    let machine = sjvm::Settings {
        // Besides saying what a proof rests on, this lets the solver make `==` on boxes true.
        notes_premises: recipe.exhaustive || !subject.steering.goals.is_empty(),
        ..recipe.machine()
    };
    let pool = RunnerPool::new(subject, machine).map_err(Failure::NoMachine)?;
    Ok(Search::new(pool, recipe.search()))
}

fn run_stages(
    program: &Program,
    job: &mut Job,
    verifier: &mut Verifier,
    report: &mut ClassReport,
) -> Result<Product, Failure> {
    let (recipe, mut progress) = (job.recipe, Progress::start(&report.class, job.client));
    verifier.forget_dead_jvm();
    // An exhaustive search reports its time, so it gets the cores to itself.
    if let Some(Earlier { file, .. }) = job.earlier {
        verifier.start().map_err(Failure::NoJvm)?;
        if file
            .outline
            .imports
            .iter()
            .any(|it| it.name.starts_with("org.mockito."))
        {
            verifier.warm_up_mockito();
        }
    } else if !recipe.exhaustive {
        let release = program.class(job.class).test_release();
        verifier.warm_up(release).map_err(Failure::NoJvm)?;
    }
    let subject = &analyse(program, job)?;
    report.branches = subject.goals.branch_count();
    let has_same_flags = job
        .earlier
        .as_ref()
        .is_some_and(|it| it.effort == Effort::Changes);
    if let Some(reason) = no_tests::nothing_to_test(subject, recipe, has_same_flags) {
        report.reason = Some(reason.into());
        // A later release may see no code where an earlier one wrote tests.
        let has_lost_code = job
            .earlier
            .as_ref()
            .is_none_or(|it| it.has_lost_code(subject));
        return Ok(if reason == no_tests::NO_CODE && has_lost_code {
            Product::NoCode
        } else {
            Product::Nothing
        });
    }
    // Existing tests take none of the budget.
    let analysed = Instant::now();
    let compile = |it: &Earlier| Review::compile(it.file, program, verifier, it.test_sources);
    let reviewed = match job.earlier.as_ref().map(compile).transpose() {
        Err(ReviewError::Head(..)) if job.earlier.as_ref().is_some_and(Earlier::is_disposable) => {
            None
        }
        review => job.earlier.as_ref().zip(review?),
    };
    if subject.catalog.types.iter().any(|it| it.mock.is_some()) {
        verifier.warm_up_mockito();
    }
    let plan_for = |classes: &[_]| trial::plan_for(subject, &subject.goals.plan, classes);
    let project_classes =
        (job.project_tests.as_mut()).map(|it| it.leading_to(program, &subject.catalog.nest));
    let project_plan = project_classes.as_deref().map(plan_for);
    let data = job.project_tests.as_ref().and_then(|it| it.data.as_ref());
    let mut gaps = (project_plan.as_ref().zip(project_classes))
        .map(|(plan, classes)| Gaps::of(subject, plan, &classes, data));
    let suite_plan = reviewed.as_ref().map(|it| plan_for(it.1.class.as_slice()));
    let begin = |(plan, reviewed)| Update::begin(subject, plan, reviewed, verifier);
    let mut update = suite_plan
        .as_ref()
        .zip(reviewed)
        .map(begin)
        .transpose()
        .map_err(ReviewError::Jvm)?;

    let mut search = new_search(subject, recipe)?;
    let needs = needs::settle(&mut search, update.as_mut(), gaps.as_mut(), job.depth);
    let of_changes = update.as_ref().and_then(Update::rounds_of_class);
    if update.is_some() || gaps.is_some() {
        progress.started += analysed.elapsed();
    }
    let mut user_goals = UserGoals::new(
        of_changes
            .map_or(recipe.budget(), Budget::Rounds)
            .deadline(progress.started),
    );
    let repeated = &Recipe {
        rounds: of_changes.or(recipe.rounds),
        ..recipe.clone()
    };
    match of_changes {
        Some(_) if needs.are_met => {}
        Some(rounds) if !recipe.exhaustive => {
            searching::search_changes(&mut search, rounds, &mut progress)
        }
        _ => searching::search_whole(
            &mut search,
            &mut user_goals,
            repeated,
            &mut progress,
            report,
        ),
    }
    verifier.start().map_err(Failure::NoJvm)?;
    let mut found = search.findings();
    let mut timeline = progress.verifying(&search);
    let verified = match verification::verified_suite(
        &mut search,
        (&found, &needs.given),
        verifier,
        (
            recipe.style(),
            job.earlier
                .as_ref()
                .is_none_or(|it| !it.file.shares_instance()),
        ),
        report,
    ) {
        Err(VerificationError::SharedState(_)) if update.is_some() || gaps.is_some() => {
            Ok(Default::default())
        }
        verified => verified,
    };
    let (mut tests, mut printed) =
        verified.inspect_err(|_| conclude(&search, &found, recipe, report))?;
    let mut others = Others {
        killed: needs
            .killed
            .iter()
            .copied()
            .chain(suite::mutants_killed(&tests))
            .collect(),
        ..Others::default()
    };
    let source = Some(printed.text.as_str()).filter(|_| !tests.is_empty());
    let mut updated = update
        .map(|it| it.finish(source, verifier, report))
        .transpose()?;
    if let Some(updated) = &mut updated {
        (tests, printed) = (Vec::new(), Printed::default());
        trial::note_user_goals(&mut search.pool, &mut updated.runs);
        if of_changes.is_some() && job.depth.takes_whole_search(recipe) {
            // The suite is settled, and this search is for the report alone.
            (search, progress) = (
                new_search(subject, recipe)?,
                Progress::start(&report.class, job.client),
            );
            searching::search_whole(
                &mut search,
                &mut user_goals,
                repeated,
                &mut progress,
                report,
            );
            (found, timeline) = (search.findings(), progress.verifying(&search));
        }
    }
    conclude(&search, &found, recipe, report);

    others.suite = updated.as_ref().map(|it| (&it.file, it.runs.as_slice()));
    others.project = gaps.iter().flat_map(Gaps::passed).collect();
    others.data = gaps.as_ref().and_then(|it| it.data.as_ref());
    let searched = Searched {
        is_timed: matches!(recipe.budget(), Budget::Time(_)),
        extent: recipe.extent(),
        timeline: (job.depth == Depth::Details).then_some(timeline),
    };
    let by_project = diagnose::record(&mut search, (&tests, &printed), &others, &searched, report);
    report.own_tests = gaps.as_ref().map(|it| it.report(by_project));
    report.needs_mocks = recipe.mocks == Mocks::Auto
        && report.branches_covered < report.branches
        && (subject.catalog).calls_for_mocks(Access::from_package_of(program, job.class));
    user_goals.record(&search, (&tests, others.in_suite()), report);
    if report.tests == 0 {
        let reason = match gaps {
            Some(_) => "no test of ours would add to yours".into(),
            None => no_tests::why_no_tests(&search, report),
        };
        if gaps.is_none() && updated.is_none() {
            return Err(Failure::NoTests(reason));
        }
        report.reason = Some(reason);
    }
    let before = job.earlier.as_ref().filter(|_| updated.is_some());
    let code = scope::searched(
        subject,
        &before.map_or(BTreeSet::new(), |it| it.code(subject)),
    );
    Ok(match updated {
        Some(it) => Product::Updated {
            file: Box::new(it.file),
            has_new_code: it.has_new_code,
            // Otherwise the next run tries again.
            code: if it.is_complete {
                code
            } else {
                BTreeSet::new()
            },
        },
        None if tests.is_empty() => Product::Nothing,
        None => Product::New {
            source: printed.text,
            code,
        },
    })
}

fn conclude(
    search: &Search,
    found: &[engine::findings::Finding],
    recipe: &Recipe,
    report: &mut ClassReport,
) {
    let subject = search.pool.subject;
    searching::record(subject, &search.statistics, recipe, report);
    report.findings = Vec::from_iter(found.iter().map(|it| findings::report(subject, it)));
}
