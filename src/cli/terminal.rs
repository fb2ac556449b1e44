//! A report as text: a few lines for each class.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use indexmap::IndexMap;

use super::{Fallible, note, print};
use crate::report::files::{PAGE, Reporting};
use crate::report::open::OpenBranch;
use crate::report::{ClassReport, ExhaustiveReport, Report, Status, plural, visible};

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
            _ = write!(text, ", {}/{} lines", it.lines_covered, it.lines);
        }
        _ = write!(
            text,
            ", {}/{} methods",
            it.methods_covered, it.methods_total
        );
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
    let mut text = String::new();
    if let Some(ExhaustiveReport { summary, .. }) = &report.exhaustive {
        let (states, paths) = (
            plural(summary.states, "state"),
            plural(report.paths, "path"),
        );
        let verdict = if summary.complete {
            "complete"
        } else {
            "not complete"
        };
        _ = writeln!(text, "  {states}, {paths}, {verdict}");
        for doubt in &summary.doubts {
            _ = writeln!(text, "    {doubt}");
        }
    }
    let mut by_reason: IndexMap<_, (u64, Vec<&str>)> = IndexMap::new();
    for ending in &report.endings {
        let (paths, details) = by_reason.entry(ending.reason).or_default();
        *paths += ending.paths;
        details
            .extend(Some(ending.detail.as_str()).filter(|it| !it.is_empty() && details.len() < 2));
    }
    for (reason, (paths, details)) in by_reason {
        let blocks = report.methods.blocked.iter().any(|it| it.reason == reason);
        if blocks || (paths * NOTABLE >= report.paths && report.branches_covered < report.branches)
        {
            let details = if details.is_empty() {
                String::new()
            } else {
                format!(" ({})", details.join("; "))
            };
            _ = writeln!(
                text,
                "  {} ended: {}{details}",
                plural(paths, "path"),
                reason.describe()
            );
        }
    }
    text += &open_branches(&report.open_branches);
    for it in &report.user_goals {
        _ = match (&it.test, &it.reason) {
            (Some(test), _) => writeln!(text, "  {}: covered by {test}", it.goal),
            (None, reason) => writeln!(
                text,
                "  {}: no test: {}",
                it.goal,
                reason.as_deref().unwrap_or_default()
            ),
        };
    }
    for finding in &report.findings {
        let line = finding
            .line
            .map_or(String::new(), |it| format!(", line {it}"));
        _ = writeln!(
            text,
            "  likely bug in {}.{}{line}: {}",
            finding.class, finding.method, finding.message
        );
        for statement in &finding.sequence {
            _ = writeln!(text, "      {statement}");
        }
    }
    for test in &report.left_out {
        let cause = test.cause.describe();
        _ = writeln!(
            text,
            "  left out {}: it {cause}: {}",
            test.test,
            test.message.lines().next().unwrap_or_default()
        );
    }
    if let Some(stats) = &report.solver {
        _ = writeln!(
            text,
            "  {} solver queries, {} unknown",
            stats.queries, stats.unknowns
        );
        _ = writeln!(
            text,
            "  {:<10} {:>9} {:>11} {:>9}",
            "layer", "solved", "infeasible", "ms"
        );
        for (name, layer) in stats.layers() {
            _ = writeln!(
                text,
                "  {name:<10} {:>9} {:>11} {:>9.1}",
                layer.sat,
                layer.unsat,
                layer.nanos as f64 / 1e6
            );
        }
        if stats.dump_failures > 0 {
            _ = writeln!(
                text,
                "  {} queries could not be dumped",
                stats.dump_failures
            );
        }
    }
    visible(&text)
}

/// A line for each reason.
fn open_branches(all: &[OpenBranch]) -> String {
    let mut by_reason: BTreeMap<_, Vec<&OpenBranch>> = BTreeMap::new();
    for branch in all {
        by_reason
            .entry(branch.explanation.reason)
            .or_default()
            .push(branch);
    }
    let mut text = String::new();
    for (reason, branches) in by_reason {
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
        _ = writeln!(
            text,
            "  {} open{place}: {}{help}",
            branches.len(),
            reason.describe()
        );
    }
    text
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
