//! The command `generate`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{HAS_FINDINGS, INTERRUPTED, Outcome, SOME_CLASS_FAILED};
use super::{interrupt, note, print, terminal};
use crate::report::summary::{self, summary};
use crate::report::{ClassReport, Status};
use crate::session::settings::{Layers, Output, Recipe};
use crate::session::{Client, Error, Event, Run, Session};

/// The run as the events have told it, for a session that does not stop in time. Whoever reports
/// holds the lock, so that a run is reported once, and in whole.
type Unreported = Mutex<Option<Run>>;

fn lock(unreported: &Unreported) -> MutexGuard<'_, Option<Run>> {
    unreported.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(layers: &Layers, client: Client) -> Outcome {
    let settings = layers.settings()?;
    let mut output = settings.output;
    output.reporting.check()?;
    let mut session = Session::open(&settings.input, client)?;
    output.reporting = session.reporting(layers)?;
    let unreported = report_before_hard_exit(output.clone());
    let on_event = &|event: Event| {
        (client.on_event)(event);
        match event {
            Event::Planned(run) => *lock(&unreported) = Some(run.clone()),
            Event::Finished {
                report,
                recipe,
                is_unchanged,
                ..
            } => {
                if let Some(run) = &mut *lock(&unreported) {
                    run.report.classes.push(report.clone());
                }
                show(report, recipe, is_unchanged, output.json);
            }
            _ => {}
        }
    };
    let outcome = session.generate(layers, Client { on_event, ..client });

    let mut reporter = lock(&unreported);
    *reporter = None;
    let mut report = match outcome {
        Err(Error::Cancelled(Some(run))) => {
            report_interrupted(*run, &output);
            return Ok(INTERRUPTED.into());
        }
        outcome => outcome?.report,
    };
    if let Some((total, warning)) = terminal::gaps(&report) {
        if !output.json {
            print(&total);
        }
        note(&warning);
    }
    terminal::publish(&mut report, &output)?;
    let classes = &report.classes;
    let code = if output.fail_on_findings && classes.iter().any(|it| !it.findings.is_empty()) {
        HAS_FINDINGS
    } else if classes.iter().any(|it| it.status == Status::Failed) {
        SOME_CLASS_FAILED
    } else {
        0
    };
    Ok(code.into())
}

fn report_before_hard_exit(output: Output) -> Arc<Unreported> {
    let unreported = Arc::<Unreported>::default();
    let shared = Arc::clone(&unreported);
    interrupt::before_hard_exit(move || {
        let mut reporter = lock(&shared);
        if let Some(run) = reporter.take() {
            report_interrupted(run, &output);
        }
        std::mem::forget(reporter);
    });
    unreported
}

fn report_interrupted(mut run: Run, output: &Output) {
    let (finished, planned) = (run.report.classes.len(), run.planned);
    note(&format!(
        "\ninterrupted after {finished} of {planned} classes; run again for the rest"
    ));
    if let Err(error) = terminal::publish(&mut run.report, output) {
        note(&format!("error: {error}"));
    }
}

fn show(class: &ClassReport, recipe: &Recipe, is_unchanged: bool, is_json: bool) {
    let changes = summary::changes(class);
    match (class.status, &class.file) {
        (Status::Failed, _) => note(&(summary(class) + &changes)),
        _ if is_json => {}
        (_, Some(file)) if is_unchanged => {
            print(&format!("{}: unchanged, {file}{changes}", class.class));
        }
        _ if recipe.criteria.is_empty() => print(&(summary(class) + &changes)),
        _ => print(&(summary(class) + &terminal::criteria(class) + &changes)),
    }
    // Findings are told again, since they decide the exit code.
    if !is_unchanged || !class.findings.is_empty() {
        note(&terminal::notes(class));
    }
}
