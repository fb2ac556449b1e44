//! The command `generate`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use host::home;
use indexmap::IndexSet;

use super::arguments::Generate;
use super::flags::Flags;
use super::invocation::Layers;
use super::plan::{self, Task, Work};
use super::reporting::Reporting;
use super::timetable::Timetable;
use super::workspace::{Fallible, Workspace};
use super::{HAS_FINDINGS, Outcome, SOME_CLASS_FAILED, interrupt, note, print, rerun};
use crate::project::fingerprint::Fingerprints;
use crate::project::selection::{self, java_name};
use crate::project::{cache, output};
use crate::report::{ClassReport, Report, Status, terminal};
use crate::session::pipeline::Budget;

/// The classes that are finished. Suites are written under its lock, so that Ctrl-C waits for that.
struct Tally {
    report: Report,
    reporting: Reporting,
    json: bool,
    is_reported: bool,
}

pub fn run(arguments: &Generate, layers: &Layers) -> Outcome {
    arguments.exhaustive.check()?;
    arguments.reporting.check()?;
    let workspace = Workspace::open(&arguments.input)?;
    let tasks = plan::plan(arguments, layers, &workspace)?;
    if tasks.is_empty() {
        note("note: --changed and --shard leave no class");
    }
    let tally = Arc::new(Mutex::new(Tally {
        report: Report::new(workspace.inventories()[0].jdk().version(), arguments.seed),
        reporting: reporting(arguments, layers, &workspace)?,
        json: arguments.json,
        is_reported: false,
    }));
    keep_on_interrupt(&tally, tasks.len());
    let weights = tasks.iter().map(|task| match task.work {
        Work::Search { weight, .. } => weight,
        _ => 0.0,
    });
    let mut timetable = (arguments.total_budget).map(|time| Timetable::new(time, weights.sum()));
    for tasks in tasks.chunk_by(|a, b| a.module == b.module) {
        run_module(&workspace, tasks, timetable.as_mut(), &tally)?;
    }
    advise(&workspace, &tasks);
    cache::prune();

    let mut tally = lock(&tally);
    tally.finish()?;
    let classes = &tally.report.classes;
    let code = if arguments.fail_on_findings && classes.iter().any(|it| !it.findings.is_empty()) {
        HAS_FINDINGS
    } else if classes.iter().any(|it| it.status == Status::Failed) {
        SOME_CLASS_FAILED
    } else {
        0
    };
    Ok(code.into())
}

/// Unless told otherwise, a report shows the sources that the build names.
fn reporting(arguments: &Generate, layers: &Layers, workspace: &Workspace) -> Fallible<Reporting> {
    let mut flags = Flags::default();
    if arguments.reporting.wants_details() {
        let sources = workspace.modules.iter().flat_map(|module| &module.sources);
        flags.set("sources", sources.filter(|it| it.exists()));
    }
    let flags = flags
        .under(&layers.config.flags)
        .under(&layers.command_line);
    Ok(flags.parse()?.0.reporting)
}

fn lock(tally: &Mutex<Tally>) -> MutexGuard<'_, Tally> {
    tally.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_on_interrupt(tally: &Arc<Mutex<Tally>>, total: usize) {
    let tally = Arc::clone(tally);
    interrupt::on_interrupt(move || {
        let mut tally = lock(&tally);
        if !tally.is_reported {
            let finished = tally.report.classes.len();
            note(&format!(
                "\ninterrupted after {finished} of {total} classes; run again for the rest"
            ));
            if let Err(error) = tally.finish() {
                note(&format!("error: {error}"));
            }
        }
        // No further suite is begun.
        std::mem::forget(tally);
    });
}

fn run_module(
    workspace: &Workspace,
    tasks: &[Task],
    mut timetable: Option<&mut Timetable>,
    tally: &Mutex<Tally>,
) -> Fallible<()> {
    let program = workspace.program([tasks[0].module])?;
    let mut fingerprints = Fingerprints::new(&program);
    let mut verifier = None;
    for task in tasks {
        let (file, rounds, weight) = match &task.work {
            Work::Search {
                file,
                rounds,
                weight,
            } => (file, *rounds, *weight),
            Work::Unchanged(report) => {
                add(lock(tally), task, ClassReport::clone(report));
                continue;
            }
            Work::Refused(reason) => {
                add(lock(tally), task, failure(task, reason));
                continue;
            }
        };
        // The class may have been compiled again since it was planned.
        let class = match selection::load(&program, &task.class) {
            Ok(class) => class,
            Err(reason) => {
                add(lock(tally), task, failure(task, &reason));
                continue;
            }
        };
        let verifier = match &mut verifier {
            Some(verifier) => verifier,
            none => none.insert(Workspace::verifier(&program)?),
        };
        let (recipe, arguments) = (&task.recipe, &task.recipe.arguments);
        // A class with a budget of its own has none from the total.
        let share = (arguments.total_budget).and(timetable.as_ref().map(|it| it.next(weight)));
        let budget = rounds.map(Budget::Rounds).or(share.map(Budget::Time));
        let (mut report, suite) = recipe.make(&mut fingerprints, class, budget, verifier);
        if let Some(timetable) = &mut timetable {
            timetable.finish(
                weight,
                share.unwrap_or(std::time::Duration::MAX),
                report.seconds,
            );
        }
        let tally = lock(tally);
        if let Some(suite) = suite {
            match output::write_suite(file, &suite, arguments.force) {
                Ok(copy) => {
                    if let Some(copy) = copy {
                        let (file, copy) = (home::shown(file), home::shown(&copy));
                        note(&format!("note: what {file} held is kept in {copy}"));
                    }
                    report.file = Some(home::shown(file).into());
                    rerun::remember(recipe, file, &suite, &report);
                }
                Err(error) => {
                    (report.status, report.reason) = (Status::Failed, Some(error.to_string()));
                }
            }
        }
        add(tally, task, report);
    }
    Ok(())
}

fn failure(task: &Task, reason: &str) -> ClassReport {
    ClassReport {
        class: java_name(&task.class),
        status: Status::Failed,
        reason: Some(reason.into()),
        ..ClassReport::default()
    }
}

/// Comes last, where it is seen.
fn advise(workspace: &Workspace, tasks: &[Task]) {
    let Some(tool) = workspace.tool else { return };
    let advice = tasks.iter().filter_map(|task| {
        workspace.modules[task.module].advice(tool, task.recipe.arguments.framework)
    });
    for advice in advice.collect::<IndexSet<_>>() {
        note(&format!("warning: {advice}"));
    }
}

/// Prints without the lock, so that Ctrl-C does not wait for a slow reader.
fn add(mut tally: MutexGuard<'_, Tally>, task: &Task, mut class: ClassReport) {
    let is_json = tally.json;
    tally.report.drop_known_findings(&mut class);
    tally.report.classes.push(class.clone());
    drop(tally);
    let is_unchanged = matches!(task.work, Work::Unchanged(_));
    match (class.status, &class.file) {
        (Status::Failed, _) => note(&terminal::summary(&class)),
        _ if is_json => {}
        (_, Some(file)) if is_unchanged => {
            print(&format!("{}: unchanged, {}", class.class, file.display()));
        }
        _ if task.recipe.arguments.criteria.is_empty() => print(&terminal::summary(&class)),
        _ => print(&(terminal::summary(&class) + &terminal::criteria(&class))),
    }
    // Findings are told again, since they decide the exit code.
    if !is_unchanged || !class.findings.is_empty() {
        note(&terminal::notes(&class));
    }
}

impl Tally {
    fn finish(&mut self) -> Fallible<()> {
        self.is_reported = true;
        self.reporting.write(&mut self.report)?;
        if self.json {
            print(&serde_json::to_string_pretty(&self.report)?);
        }
        Ok(())
    }
}
