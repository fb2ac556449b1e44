//! The command `races`.

use std::process::ExitCode;

use engine::races::MAX_FINDINGS;
use host::scratch::Scratch;
use itertools::Itertools;

use super::{HAS_FINDINGS, Outcome, SOME_CLASS_FAILED, note, print, terminal};
use crate::report::races::RaceReport;
use crate::report::{ClassReport, Status, plural, visible};
use crate::session::settings::{Layers, Settings};
use crate::session::{Client, Error, Event, Session};

const MAX_NAMED: usize = 3;

pub fn run(layers: &Layers, client: Client) -> Outcome {
    let mut settings = layers.settings()?;
    settings.output.reporting.check()?;
    let _empty = without_project(&mut settings)?;
    let on_event = &|event: Event| {
        (client.on_event)(event);
        match event {
            Event::Raced(class) if class.status == Status::Failed => note(&text(class)),
            Event::Raced(class) if !settings.output.json => print(&text(class)),
            _ => {}
        }
    };
    let mut session = Session::open(&settings.input, client)?;
    let mut report = session.races(&settings, Client { on_event, ..client })?;
    terminal::publish(&mut report, &settings.output)?;
    let any = |test: fn(&ClassReport) -> bool| report.classes.iter().any(test);
    Ok(match () {
        () if settings.output.fail_on_findings && any(|it| !it.findings.is_empty()) => {
            HAS_FINDINGS.into()
        }
        () if any(|it| it.status == Status::Failed) => SOME_CLASS_FAILED.into(),
        () => ExitCode::SUCCESS,
    })
}

/// The JDK's own classes need no build, and so get an empty class path.
fn without_project(
    Settings { input, choice, .. }: &mut Settings,
) -> Result<Option<Scratch>, Error> {
    let is_of_jdk =
        !choice.classes.is_empty() && choice.classes.iter().all(|it| it.starts_with("java."));
    if !(is_of_jdk && choice.packages.is_empty() && input.classpath.is_empty()) {
        return Ok(None);
    }
    let folder = Scratch::new().map_err(crate::verify::VerifyError::Folder)?;
    input.classpath.push(folder.path().into());
    Ok(Some(folder))
}

fn text(report: &ClassReport) -> String {
    let (class, reason) = (&report.class, report.reason.as_deref().unwrap_or_default());
    let search = match (report.status, &report.races) {
        (Status::Searched, Some(search)) => search,
        (Status::Skipped, _) => return visible(&format!("{class}: skipped: {reason}")),
        _ => return visible(&format!("error: {class}: {reason}")),
    };
    let found = match report.findings.len() {
        0 => "nothing found".into(),
        count @ MAX_FINDINGS => format!("{count} likely bugs, and maybe more"),
        count => plural(count, "likely bug"),
    };
    let file = report
        .file
        .as_ref()
        .map_or(String::new(), |it| format!(", {it}"));
    let mut lines = vec![format!(
        "{class}: {found}; {}; {:.1} s{file}",
        search.summary(),
        report.seconds
    )];
    if !search.untried.is_empty() {
        let more = if search.untried.len() > MAX_NAMED {
            ", ..."
        } else {
            ""
        };
        lines.push(format!(
            "  no set-up was found for {}{more}",
            search.untried.iter().take(MAX_NAMED).join(", ")
        ));
    }
    if search.unfinished > 0 {
        lines.push(format!(
            "  {} had too many schedules",
            plural(search.unfinished, "scenario")
        ));
    }
    for it in report.endings.iter().take(MAX_NAMED) {
        lines.push(format!(
            "  {} ended: {}",
            plural(it.paths, "scenario"),
            engine::paths::method::why_ended(&it.ending)
        ));
    }
    for it in &report.findings {
        lines.push(format!(
            "  likely bug in {}.{}{}: {}",
            it.place.class,
            it.place.method,
            it.place.line_suffix(),
            it.message
        ));
        lines.extend(it.sequence.iter().map(|it| format!("      {it}")));
        lines.extend(
            it.race
                .iter()
                .flat_map(table)
                .map(|it| format!("    {it}").trim_end().to_owned()),
        );
    }
    visible(&lines.join("\n"))
}

fn table(race: &RaceReport) -> Vec<String> {
    let rows = &race.interleaving;
    let width = |cell: fn(&crate::report::races::Row) -> String| {
        rows.iter()
            .map(|it| cell(it).chars().count())
            .max()
            .unwrap_or(0)
    };
    let (threads, places) = (width(|it| it.thread.clone()), width(|it| it.source()));
    let mut lines = vec![String::new()];
    for turn in rows.chunk_by(|a, b| a.thread == b.thread) {
        for (at, row) in turn.iter().enumerate() {
            let thread = if at == 0 { &row.thread } else { "" };
            lines.push(format!(
                "{thread:threads$}  {:places$}  {}",
                row.source(),
                row.action
            ));
        }
    }
    lines.extend([race.verdict(), String::new()]);
    lines
}
