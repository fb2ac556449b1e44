//! A report as text: a few lines for each class.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use indexmap::IndexMap;

use super::{Fallible, note, print};
use crate::report::files::{PAGE, Reporting};
use crate::report::open::OpenBranch;
use crate::report::{
    ClassReport, EndingCount, ExhaustiveReport, Report, Status, UserGoalReport, plural, visible,
};

/// An ending is worth a line if it takes one path in this many, or blocks a method.
const NOTABLE: u64 = 100;
/// How many lines are named for each reason of open branches.
const MAX_LINES: usize = 6;

/// Writes the files of a report and prints its JSON, as far as these are asked for.
pub fn publish(report: &mut Report, reporting: &Reporting, is_json: bool) -> Fallible<()> {
    let missing = reporting.write(report)?;
    if let Some(folder) = &reporting.folder {
        note(&report_written(&folder.join(PAGE), &missing));
    }
    if is_json {
        print(&serde_json::to_string_pretty(report)?);
    }
    Ok(())
}

/// The line for a class.
pub fn summary(report: &ClassReport) -> String {
    let ClassReport { class, seconds, .. } = report;
    let reason = report.reason.as_deref().unwrap_or_default();
    let text = match (report.status, &report.file) {
        (Status::Written, Some(file)) => {
            let (coverage, tests) = (coverage(report), plural(report.tests as u64, "test"));
            format!(
                "{class}: {coverage}, {tests}, {seconds:.1} s, {}",
                file.display()
            )
        }
        (Status::Skipped, _) => format!("{class}: skipped: {reason}"),
        _ => format!("error: {class} got no suite: {reason}"),
    };
    visible(&text)
}

fn coverage(report: &ClassReport) -> String {
    let (covered, branches) = (report.branches_covered, report.branches);
    let mut text = match covered.saturating_mul(100).checked_div(branches) {
        Some(share) => format!("{covered}/{branches} branches ({share}%)"),
        None => "no branches".into(),
    };
    if let Some(it) = report.extent {
        // A class that was compiled without line numbers has none.
        if it.lines > 0 {
            text += &format!(", {}/{} lines", it.lines_covered, it.lines);
        }
        text += &format!(", {}/{} methods", it.methods_covered, it.methods_total);
    }
    text
}

/// A line for each criterion, to follow the summary.
pub fn criteria(report: &ClassReport) -> String {
    let mut text = String::new();
    for it in &report.criteria {
        _ = write!(
            text,
            "\n  {}: {} covered, {} proved infeasible, {} open",
            it.criterion, it.covered, it.infeasible, it.open
        );
    }
    text
}

/// What held the coverage back, and what was left out. Empty if there is nothing to say.
pub fn notes(report: &ClassReport) -> String {
    let mut lines = Vec::new();
    if let Some(ExhaustiveReport { summary, .. }) = &report.exhaustive {
        let states = plural(summary.states, "state");
        let paths = plural(report.paths, "path");
        let not = if summary.complete { "" } else { "not " };
        lines.push(format!("{states}, {paths}, {not}complete"));
        lines.extend(summary.doubts.iter().map(|doubt| format!("  {doubt}")));
    }
    lines.extend(endings(report));
    lines.extend(open_branches(&report.open_branches));
    for UserGoalReport { goal, test, reason } in &report.user_goals {
        lines.push(match test {
            Some(test) => format!("{goal}: covered by {test}"),
            None => format!("{goal}: no test: {}", reason.as_deref().unwrap_or_default()),
        });
    }
    for it in &report.findings {
        let line = it.line.map_or(String::new(), |it| format!(", line {it}"));
        let place = format!("{}.{}{line}", it.class, it.method);
        lines.push(format!("likely bug in {place}: {}", it.message));
        lines.extend((it.sequence.iter()).map(|statement| format!("    {statement}")));
    }
    for it in &report.left_out {
        let (test, cause) = (&it.test, it.cause.describe());
        let message = it.message.lines().next().unwrap_or_default();
        lines.push(format!("left out {test}: it {cause}: {message}"));
    }
    lines.extend(report.solver.iter().flat_map(solver_table));
    visible(&String::from_iter(
        lines.iter().map(|it| format!("  {it}\n")),
    ))
}

/// A line for each reason that matters.
fn endings(report: &ClassReport) -> impl Iterator<Item = String> {
    let mut by_reason: IndexMap<_, (u64, Vec<&str>)> = IndexMap::new();
    for EndingCount { ending, paths } in &report.endings {
        let (total, details) = by_reason.entry(ending.reason).or_default();
        *total += paths;
        if !ending.detail.is_empty() && details.len() < 2 {
            details.push(&ending.detail);
        }
    }
    by_reason.retain(|reason, (paths, _)| {
        (report.methods.blocked.iter()).any(|it| it.ending.reason == *reason)
            || (*paths * NOTABLE >= report.paths && report.branches_covered < report.branches)
    });
    by_reason.into_iter().map(|(reason, (paths, details))| {
        let ended = format!("{} ended: {}", plural(paths, "path"), reason.describe());
        match details.is_empty() {
            true => ended,
            false => format!("{ended} ({})", details.join("; ")),
        }
    })
}

/// A line for each reason.
fn open_branches(all: &[OpenBranch]) -> impl Iterator<Item = String> {
    let mut by_reason: BTreeMap<_, Vec<&OpenBranch>> = BTreeMap::new();
    for it in all {
        by_reason.entry(it.explanation.reason).or_default().push(it);
    }
    by_reason.into_iter().map(|(reason, branches)| {
        let lines: BTreeSet<u16> = branches.iter().filter_map(|it| it.place.line).collect();
        let named: Vec<String> = lines.iter().take(MAX_LINES).map(u16::to_string).collect();
        let place = match lines.len() {
            0 => String::new(),
            1 => format!(" in line {}", named[0]),
            2..=MAX_LINES => format!(" in lines {}", named.join(", ")),
            _ => format!(" in lines {}, ...", named.join(", ")),
        };
        let help = branches.iter().find_map(|it| it.explanation.help.as_ref());
        let help = help.map_or(String::new(), |it| format!("; {it}"));
        let (count, reason) = (branches.len(), reason.describe());
        format!("{count} open{place}: {reason}{help}")
    })
}

fn solver_table(stats: &solver::Stats) -> Vec<String> {
    let (queries, unknowns, failures) = (stats.queries, stats.unknowns, stats.dump_failures);
    let mut lines = vec![
        format!("{queries} solver queries, {unknowns} unknown"),
        "layer         solved  infeasible        ms".into(),
    ];
    for (name, layer) in stats.layers() {
        let (sat, unsat, millis) = (layer.sat, layer.unsat, layer.nanos as f64 / 1e6);
        lines.push(format!("{name:<10} {sat:>9} {unsat:>11} {millis:>9.1}"));
    }
    lines.extend((failures > 0).then(|| format!("{failures} queries could not be dumped")));
    lines
}

/// Where the page is, and which source files it lacks.
fn report_written(page: &Path, missing: &[String]) -> String {
    let warning = match missing {
        [] => String::new(),
        [only] => format!("warning: --sources has no {only} that fits its class\n"),
        [first, rest @ ..] => format!(
            "warning: --sources has no {first} that fits its class, and lacks {} more\n",
            rest.len()
        ),
    };
    visible(&format!("{warning}report: {}\n", page.display()))
}
