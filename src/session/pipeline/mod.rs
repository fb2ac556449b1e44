//! Drives one class through the stages.

mod exhaustive;
mod findings;
mod progress;
mod user_goals;
mod verification;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use engine::catalog::access::Access;
use engine::goals::{Criteria, OutcomeKind};
use engine::harness::obstacles::Loss;
use engine::harness::{RunnerPool, Subject};
use engine::search::{Search, Statistics};
use program::{ClassId, MethodId, Program};
use sjvm::Ending;
use solver::cancel;

use super::budget::Budget;
use super::client::Client;
use super::settings::Recipe;
use crate::diagnose::{self, Searched};
use crate::report::{BlockedMethod, ClassReport, EndingCount, Status};
use crate::verify::Verifier;
use progress::Progress;
use user_goals::UserGoals;
use verification::VerificationError;

/// However short the time, the search has this many rounds to reach something.
const SURE_ROUNDS: u64 = 4;

pub struct Job<'a> {
    pub class: ClassId,
    pub recipe: &'a Recipe,
    /// The factories that the recipe names.
    pub setups: &'a [MethodId],
    pub wants_details: bool,
    pub client: Client<'a>,
}

/// Why a class gets no suite.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{0}")]
    Steering(String),
    #[error("the SJVM cannot start on this JDK: {}: {}", .0.reason.describe(), .0.detail)]
    NoMachine(Ending),
    #[error(transparent)]
    Verification(#[from] VerificationError),
    #[error("{0}")]
    NoTests(String),
}

pub fn generate(program: &Program, job: &Job, verifier: &mut Verifier) -> ClassReport {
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
    match outcome {
        Ok(Ok(status)) => report.status = status,
        Ok(Err(reason)) => report.reason = Some(reason.to_string()),
        Err(_) => report.reason = Some("internal error; please report the message above".into()),
    }
    report.seconds = (started.elapsed().as_secs_f64() * 1000.0).round() / 1000.0;
    report
}

fn run_stages(
    program: &Program,
    job: &Job,
    verifier: &mut Verifier,
    report: &mut ClassReport,
) -> Result<Status, Failure> {
    let (recipe, mut progress) = (job.recipe, Progress::start(&report.class, job.client));
    let mut subject = Subject::analyse(
        program,
        job.class,
        &recipe.methods,
        job.setups,
        recipe.criteria(),
    );
    subject.steer(&recipe.guidance).map_err(Failure::Steering)?;
    report.branches = subject.goals.branch_count();
    if let Some(reason) = nothing_to_test(&subject, recipe) {
        report.reason = Some(reason.into());
        return Ok(Status::Skipped);
    }
    let machine = sjvm::Settings {
        // Besides saying what a proof rests on, this lets the solver make `==` on boxes true.
        notes_premises: recipe.exhaustive || !subject.steering.goals.is_empty(),
        ..recipe.machine()
    };
    let pool = RunnerPool::new(&subject, machine).map_err(Failure::NoMachine)?;
    let mut search = Search::new(pool, recipe.search());
    let mut user_goals = UserGoals::new(recipe.budget().deadline(progress.started));

    let extent = recipe.extent();
    match &extent {
        Some(extent) => {
            report.exhaustive = Some(exhaustive::run(&mut search, extent, recipe, &mut progress))
        }
        None => run_search(&mut search, &mut user_goals, recipe, &mut progress),
    }
    record(&subject, &search.statistics, recipe, report);

    let found = search.findings();
    report.findings = found
        .iter()
        .map(|it| findings::report(&subject, it))
        .collect();

    let timeline = progress.verifying(&search);
    let framework = recipe.framework.unwrap_or_default();
    let (tests, printed) =
        verification::verified_suite(&mut search, &found, verifier, framework, report)?;
    let searched = Searched {
        is_timed: matches!(recipe.budget(), Budget::Time(_)),
        extent,
        timeline: job.wants_details.then_some(timeline),
    };
    diagnose::record(&mut search, (&tests, &printed), &searched, report);
    user_goals.record(&search, &tests, report);
    if tests.is_empty() {
        return Err(Failure::NoTests(why_no_tests(&search, report)));
    }
    report.source = Some(printed.text);
    Ok(Status::Written)
}

fn nothing_to_test(subject: &Subject, recipe: &Recipe) -> Option<&'static str> {
    let (program, class) = (subject.program, subject.catalog.subject);
    let access = Access::from_package_of(program, class);
    let mut methods = program.methods_in(&subject.catalog.nest);
    let is_enum = program.class(class).flags.is_enum();
    // An enum's constructor and a default constructor alone are not code that anyone wrote.
    let has_code = methods.any(|method| {
        let is_watched =
            subject.goals.plan.methods.contains_key(&method.id) && method.name != "<clinit>";
        let is_trivial = || program.insns(method.id).len() <= if is_enum { 5 } else { 3 };
        is_watched && !(method.is_constructor() && is_trivial())
    });
    if !has_code {
        Some("it has no code to test")
    } else if subject.criteria == Criteria::NONE && subject.steering.goals.is_empty() {
        Some("none of the goals of --cover lies in it")
    } else if !subject
        .goals
        .outcomes
        .iter()
        .any(|outcome| outcome.kind == OutcomeKind::Reach)
        && !recipe.methods.is_empty()
    {
        Some("it has none of the chosen methods that a test can call")
    } else if subject.catalog.targets().next().is_none() && !access.class(class) {
        Some("no test can name it; choose the class around it")
    } else {
        None
    }
}

/// The analysis counts toward the budget.
fn run_search(
    search: &mut Search,
    user_goals: &mut UserGoals,
    recipe: &Recipe,
    progress: &mut Progress,
) {
    let (budget, options, started) = (recipe.budget(), recipe.search(), progress.started);
    budget.spend(started, SURE_ROUNDS, search, |search| {
        (search.has_open_goals() || search.seeks_findings()).then_some(())?;
        progress.searching(budget.used(started, search.statistics.rounds), search);
        search.round()?;
        user_goals.after_round(search, &options);
        Some(())
    });
}

fn record(subject: &Subject, statistics: &Statistics, recipe: &Recipe, report: &mut ClassReport) {
    report.rounds = statistics.rounds;
    report.paths = (report.exhaustive.as_ref()).map_or(statistics.paths, |it| it.summary.paths);
    report.endings = (statistics.endings.iter())
        .map(|(ending, &paths)| EndingCount {
            ending: ending.clone(),
            paths,
        })
        .collect();
    report
        .endings
        .sort_by_key(|ending| std::cmp::Reverse(ending.paths));
    let tried = || {
        subject
            .catalog
            .targets()
            .filter_map(|id| Some((id, statistics.call_endings.get(id)?)))
    };
    report.methods.tried = tried().count();
    report.methods.blocked = tried()
        .filter_map(|(id, ending)| {
            Some(BlockedMethod {
                ending: ending.clone()?,
                method: subject.catalog.graphs.invokable(id).name.clone(),
            })
        })
        .collect();
    report.solver = recipe.stats.then(|| statistics.solver.clone());
}

fn in_words(Ending { reason, detail }: &Ending) -> String {
    format!("{} {detail}", reason.describe()).trim_end().into()
}

fn why_no_tests(search: &Search, report: &ClassReport) -> String {
    let (subject, lost) = (search.pool.subject, &search.pool.obstacles.lost);
    let endings = lost.iter().filter_map(|(outcome, loss)| match loss {
        Loss::Ended(ending) => Some((outcome, ending)),
        _ => None,
    });
    if subject.catalog.targets().next().is_none() {
        "a test can call none of its methods, or cannot make an instance".into()
    } else if subject.criteria == Criteria::NONE {
        "no goal of --cover was met".into()
    } else if !report.left_out.is_empty() {
        "none of its tests passed on the real JVM".into()
    } else if lost.values().any(|it| *it == Loss::Unstable) {
        "whether its calls throw depends on the clock, randomness or the environment, so no test would pass everywhere".into()
    } else if let Some(most) = report.endings.first() {
        format!("no path finished; most ended by {}", in_words(&most.ending))
    } else if let Some((_, ending)) = endings.min_by_key(|it| it.0) {
        let ending = in_words(ending);
        format!("its tests were dropped, since they may end by {ending}")
    } else if !subject.steering.assumptions.expressions.is_empty() {
        "no call was found that meets the assumptions".into()
    } else {
        "no path got into its code".into()
    }
}
