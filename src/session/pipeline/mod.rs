//! Drives one class through the stages.

mod findings;
mod progress;
mod user_goals;
mod verification;

use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use engine::catalog::access::Access;
use engine::catalog::{Aids, Mockito};
use engine::goals::{Criteria, OutcomeKind};
use engine::harness::obstacles::Loss;
use engine::harness::{RunnerPool, Subject};
use engine::search::exhaustive::{self, Exhaustive, Extent};
use engine::search::{Search, Statistics};
use program::analysis::accessors::by_lombok;
use program::{ClassId, MethodId, Program};
use sjvm::Ending;
use solver::cancel;

use super::budget::Budget;
use super::client::Client;
use super::settings::Recipe;
use super::settings::values::Mocks;
use crate::diagnose::{self, Searched};
use crate::junit;
use crate::report::{BlockedMethod, ClassReport, EndingCount, ExhaustiveReport, Status};
use crate::verify::{Verifier, VerifyError};
use progress::Progress;
use user_goals::UserGoals;
use verification::VerificationError;

/// However short the time, the search has this many rounds to reach something.
const SURE_ROUNDS: u64 = 4;

pub struct Job<'a> {
    pub class: ClassId,
    pub recipe: &'a Recipe,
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
    NoJvm(VerifyError),
    #[error(transparent)]
    Verification(#[from] VerificationError),
    #[error("{0}")]
    NoTests(String),
}

/// The report of a class, and the source of its suite if it gets one. Fails if no JVM can start.
pub fn generate(
    program: &Program,
    job: &Job,
    verifier: &mut Verifier,
) -> Result<(ClassReport, Option<String>), VerifyError> {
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
    let mut source = None;
    match outcome {
        Ok(Ok(Some(text))) => (report.status, source) = (Status::Written, Some(text)),
        Ok(Ok(None)) => report.status = Status::Skipped,
        Ok(Err(Failure::NoJvm(error))) => return Err(error),
        Ok(Err(reason)) => report.reason = Some(reason.to_string()),
        Err(_) => report.reason = Some("internal error; please report the message above".into()),
    }
    report.seconds = seconds_since(started);
    Ok((report, source))
}

fn seconds_since(start: Instant) -> f64 {
    (start.elapsed().as_secs_f64() * 1000.0).round() / 1000.0
}

/// `None` if the class is skipped.
fn run_stages(
    program: &Program,
    job: &Job,
    verifier: &mut Verifier,
    report: &mut ClassReport,
) -> Result<Option<String>, Failure> {
    let (recipe, mut progress) = (job.recipe, Progress::start(&report.class, job.client));
    // An exhaustive search reports its time, so it gets the cores to itself.
    if !recipe.exhaustive {
        verifier.warm_up().map_err(Failure::NoJvm)?;
    }
    let criteria = recipe.criteria();
    let aids = Aids {
        setups: job.setups,
        mockito: Mockito::find(program).filter(|_| recipe.mocks == Mocks::Mockito),
        // An exhaustive search tells states apart by their objects alone.
        has_folder: !recipe.exhaustive && junit::has_folders(program, recipe.style().framework),
    };
    let mut subject = Subject::analyse(program, job.class, &recipe.methods, aids, criteria);
    subject.steer(&recipe.guidance).map_err(Failure::Steering)?;
    report.branches = subject.goals.branch_count();
    if let Some(reason) = nothing_to_test(&subject, recipe) {
        report.reason = Some(reason.into());
        return Ok(None);
    }
    if subject.catalog.types.iter().any(|it| it.mock.is_some()) {
        verifier.warm_up_mockito();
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
        Some(it) => report.exhaustive = Some(exhaust(&mut search, it, recipe, &mut progress)),
        None => run_search(&mut search, &mut user_goals, recipe, &mut progress),
    }
    verifier.warm_up().map_err(Failure::NoJvm)?;
    record(&subject, &search.statistics, recipe, report);

    let found = search.findings();
    report.findings = Vec::from_iter(found.iter().map(|it| findings::report(&subject, it)));

    let timeline = progress.verifying(&search);
    let (tests, printed) =
        verification::verified_suite(&mut search, &found, verifier, recipe.style(), report)?;
    let searched = Searched {
        is_timed: matches!(recipe.budget(), Budget::Time(_)),
        extent,
        timeline: job.wants_details.then_some(timeline),
    };
    diagnose::record(&mut search, (&tests, &printed), &searched, report);
    report.needs_mocks = recipe.mocks == Mocks::Auto
        && report.branches_covered < report.branches
        && (subject.catalog).calls_for_mocks(Access::from_package_of(program, job.class));
    user_goals.record(&search, &tests, report);
    if tests.is_empty() {
        return Err(Failure::NoTests(why_no_tests(&search, report)));
    }
    Ok(Some(printed.text))
}

fn nothing_to_test(subject: &Subject, recipe: &Recipe) -> Option<&'static str> {
    let (program, class) = (subject.program, subject.catalog.subject);
    let access = Access::from_package_of(program, class);
    let mut methods = program.methods_in(&subject.catalog.nest);
    let is_enum = program.class(class).flags.is_enum();
    // An enum's constructor and a default constructor alone are not code that anyone wrote.
    let has_code = methods.any(|method| {
        let is_watched = subject.goals.plan.methods.contains_key(&method.id)
            && method.name != "<clinit>"
            && !by_lombok(program, method.class).contains(&method.id);
        let is_trivial = || program.insns(method.id).len() <= if is_enum { 5 } else { 3 };
        is_watched && !(method.is_constructor() && is_trivial())
    });
    let can_call_one = (subject.goals.outcomes.iter()).any(|it| it.kind == OutcomeKind::Reach);
    if !has_code {
        Some("it has no code to test")
    } else if subject.criteria == Criteria::NONE && subject.steering.goals.is_empty() {
        Some("none of the goals of --cover lies in it")
    } else if !can_call_one && !recipe.methods.is_empty() {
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

/// Runs an exhaustive search to its end, or to the end of its budget.
fn exhaust(
    search: &mut Search,
    extent: &Extent,
    recipe: &Recipe,
    progress: &mut Progress,
) -> ExhaustiveReport {
    let (budget, options, searching) = (recipe.budget(), recipe.search(), Instant::now());
    let mut exhaustive = Exhaustive::new(search.pool.subject, &options, extent);
    // One round can be all of this search, so none is sure to end.
    budget.spend(progress.started, 0, search, |search| {
        (!exhaustive.is_finished()).then_some(())?;
        progress.searching(exhaustive.progress(), search);
        exhaustive.round(search)
    });
    if !exhaustive.is_finished() {
        exhaustive::sample(search, &options, extent, SURE_ROUNDS);
    }
    ExhaustiveReport {
        summary: exhaustive.summary(),
        search_seconds: seconds_since(searching),
    }
}

fn record(subject: &Subject, statistics: &Statistics, recipe: &Recipe, report: &mut ClassReport) {
    report.rounds = statistics.rounds;
    report.paths = (report.exhaustive.as_ref()).map_or(statistics.paths, |it| it.summary.paths);
    for (ending, &paths) in &statistics.endings {
        let ending = ending.clone();
        report.endings.push(EndingCount { ending, paths });
    }
    report.endings.sort_by_key(|it| Reverse(it.paths));
    for target in subject.catalog.targets() {
        let tried = statistics.call_endings.get(target);
        report.methods.tried += usize::from(tried.is_some());
        if let Some(ending) = tried.cloned().flatten() {
            let method = subject.catalog.graphs.invokable(target).name.clone();
            (report.methods.blocked).push(BlockedMethod { method, ending });
        }
    }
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
