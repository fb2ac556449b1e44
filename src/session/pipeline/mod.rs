//! Drives one class through the stages.

mod budget;
pub mod candidates;
mod exhaustive;
mod findings;
mod user_goals;
mod verification;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use engine::catalog::access::Access;
use engine::goals::{Criteria, OutcomeKind};
use engine::harness::obstacles::Loss;
use engine::harness::{RunnerPool, Subject};
use engine::search::{Search, Statistics};
use program::{ClassId, Program};
use sjvm;

use crate::diagnose;
use crate::junit::Framework;
use crate::report::terminal::Progress;
use crate::report::{BlockedMethod, ClassReport, EndingCount, Status};
use crate::verify::Verifier;
pub use budget::Budget;
use user_goals::UserGoals;

/// However short the time, the search has this many rounds to reach something.
const SURE_ROUNDS: u64 = 4;

pub struct Settings {
    /// The names of the methods under test. Empty means all.
    pub methods: Vec<String>,
    pub criteria: Criteria,
    pub guidance: engine::harness::steering::Guidance,
    /// The names of the factories that the user wrote, as `Class#method`.
    pub setups: Vec<String>,
    pub budget: Budget,
    pub exhaustive: Option<engine::search::exhaustive::Extent>,
    pub framework: Framework,
    pub wants_details: bool,
    pub solver_stats: bool,
    pub machine: sjvm::Settings,
    pub search: engine::search::Options,
}

pub fn generate(
    program: &Program,
    class: ClassId,
    settings: &Settings,
    verifier: &mut Verifier,
) -> ClassReport {
    let started = Instant::now();
    let mut report = ClassReport {
        class: program.class(class).java_name(),
        ..ClassReport::default()
    };
    // A defect of ours on one class should not cost the others their suites.
    match catch_unwind(AssertUnwindSafe(|| {
        run_stages(program, class, settings, verifier, &mut report)
    })) {
        Ok(Ok(status)) => report.status = status,
        Ok(Err(reason)) => report.reason = Some(reason.to_string()),
        Err(_) => report.reason = Some("internal error; please report the message above".into()),
    }
    report.seconds = (started.elapsed().as_secs_f64() * 1000.0).round() / 1000.0;
    report
}

fn run_stages(
    program: &Program,
    class: ClassId,
    settings: &Settings,
    verifier: &mut Verifier,
    report: &mut ClassReport,
) -> Result<Status, Box<dyn std::error::Error>> {
    let (started, progress) = (Instant::now(), Progress::start(&report.class));
    let setups = engine::catalog::setups::find(program, &settings.setups)?;
    let mut subject = Subject::analyse(
        program,
        class,
        &settings.methods,
        &setups,
        settings.criteria,
    );
    subject.steer(&settings.guidance)?;
    report.branches = subject.goals.branch_count();
    if let Some(reason) = nothing_to_test(&subject, settings) {
        report.reason = Some(reason.into());
        return Ok(Status::Skipped);
    }
    let machine = sjvm::Settings {
        // Besides saying what a proof rests on, this lets the solver make `==` on boxes true.
        notes_premises: settings.exhaustive.is_some() || !subject.steering.goals.is_empty(),
        ..settings.machine
    };
    let pool = RunnerPool::new(&subject, machine).map_err(|ending| {
        format!(
            "the SJVM cannot start on this JDK: {}: {}",
            ending.reason.describe(),
            ending.detail
        )
    })?;
    let mut search = Search::new(pool, settings.search.clone());
    let mut user_goals = UserGoals::new(settings.budget.deadline(started));

    match &settings.exhaustive {
        Some(extent) => {
            // This search reports its time, so it gets the cores to itself.
            verifier.put_off_warm_up();
            report.exhaustive = Some(exhaustive::run(
                &mut search,
                extent,
                (started, settings),
                &progress,
            ))
        }
        None => run_search(&mut search, &mut user_goals, (started, settings), &progress),
    }
    record(&subject, &search.statistics, settings, report);

    let found = search.findings();
    report.findings = found
        .iter()
        .map(|it| findings::report(&subject, it))
        .collect();

    progress.checking();
    let (tests, printed) =
        verification::verified_suite(&mut search, &found, verifier, settings.framework, report)?;
    diagnose::record(&mut search, (&tests, &printed), settings, &progress, report);
    user_goals.record(&search, &tests, report);
    if tests.is_empty() {
        return Err(why_no_tests(&search, report).into());
    }
    report.source = Some(printed.text);
    Ok(Status::Written)
}

fn nothing_to_test(subject: &Subject, settings: &Settings) -> Option<&'static str> {
    let (program, class) = (subject.program, subject.catalog.subject);
    let access = Access::from_package_of(program, class);
    let mut methods = subject
        .catalog
        .nest
        .iter()
        .flat_map(|&class| program.methods_of(class));
    let is_enum = program.class(class).flags.is_enum();
    // An enum's constructor and a default constructor alone are not code that anyone wrote.
    let has_code = methods.any(|method| {
        let is_watched =
            subject.goals.plan.methods.contains_key(&method.id) && method.name != "<clinit>";
        let is_trivial = || {
            program
                .code(method.id)
                .ok()
                .flatten()
                .is_some_and(|code| code.insns.len() <= if is_enum { 5 } else { 3 })
        };
        is_watched && !(method.is_constructor() && is_trivial())
    });
    if !has_code {
        Some("it has no code to test")
    } else if settings.criteria == Criteria::NONE && subject.steering.goals.is_empty() {
        Some("none of the goals of --cover lies in it")
    } else if !subject
        .goals
        .outcomes
        .iter()
        .any(|outcome| outcome.kind == OutcomeKind::Reach)
        && !settings.methods.is_empty()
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
    (started, settings): (Instant, &Settings),
    progress: &Progress,
) {
    let (budget, branches) = (settings.budget, search.pool.subject.goals.branch_count());
    budget.spend(started, SURE_ROUNDS, search, |search| {
        (search.has_open_goals() || search.seeks_findings()).then_some(())?;
        let used = budget.used(started, search.statistics.rounds);
        progress.searching(used, search.branches_covered(), branches);
        search.round()?;
        user_goals.after_round(search, &settings.search);
        Some(())
    });
}

fn record(
    subject: &Subject,
    statistics: &Statistics,
    settings: &Settings,
    report: &mut ClassReport,
) {
    report.rounds = statistics.rounds;
    report.paths = (report.exhaustive.as_ref()).map_or(statistics.paths, |it| it.summary.paths);
    report.endings = (statistics.endings.iter())
        .map(|(ending, &paths)| EndingCount {
            reason: ending.reason,
            detail: ending.detail.clone(),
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
        .filter_map(|(id, known)| {
            let (method, ending) = (
                subject.catalog.graphs.invokable(id).name.clone(),
                known.as_ref()?,
            );
            Some(BlockedMethod {
                method,
                reason: ending.reason,
                detail: ending.detail.clone(),
            })
        })
        .collect();
    report.solver = settings.solver_stats.then(|| statistics.solver.clone());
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
    } else if let Some(ending) = report.endings.first() {
        format!(
            "no path finished; most ended by {} {}",
            ending.reason.describe(),
            ending.detail
        )
        .trim_end()
        .into()
    } else if let Some((_, ending)) = endings.min_by_key(|it| it.0) {
        let (reason, detail) = (ending.reason.describe(), &ending.detail);
        format!("its tests were dropped, since they may end by {reason} {detail}")
            .trim_end()
            .into()
    } else if !subject.steering.assumptions.expressions.is_empty() {
        "no call was found that meets the assumptions".into()
    } else {
        "no path got into its code".into()
    }
}
