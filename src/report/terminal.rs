//! Progress on stderr, and a few lines for each class.

use std::fmt::Write;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Cause, ClassReport, Status};

const BAR_LENGTH: u64 = 1000;
/// An ending is worth a line if it takes one path in this many, or blocks a method.
const NOTABLE: u64 = 100;

/// Draws nothing unless stderr is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(class: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:24}] {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self(
            ProgressBar::new(BAR_LENGTH)
                .with_style(style.progress_chars("=> "))
                .with_prefix(class.to_string()),
        )
    }

    /// `done` runs from 0 to 1.
    pub fn searching(&self, done: f64, covered: usize, branches: usize) {
        self.0.set_position((done * BAR_LENGTH as f64) as u64);
        self.0.set_message(format!("{covered}/{branches} branches"));
    }

    pub fn checking(&self) {
        self.0.set_position(BAR_LENGTH);
        self.0.set_message("checking the tests on a real JVM");
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The line for a class.
pub fn summary(report: &ClassReport) -> String {
    let ClassReport {
        class,
        branches,
        branches_covered,
        seconds,
        ..
    } = report;
    let reason = report.reason.as_deref().unwrap_or_default();
    match (report.status, &report.file) {
        (Status::Written, Some(file)) => {
            let share = (100 * branches_covered)
                .checked_div(*branches)
                .unwrap_or(100);
            let tests = plural(report.tests as u64, "test");
            format!(
                "{class}: {branches_covered}/{branches} branches ({share}%), {tests}, {seconds:.1} s, {}",
                file.display()
            )
        }
        (Status::Skipped, _) => format!("{class}: skipped: {reason}"),
        _ => format!("error: {class} got no suite: {reason}"),
    }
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
    if let Some(super::ExhaustiveReport { summary, .. }) = &report.exhaustive {
        let (states, paths) = (
            plural(summary.states, "state"),
            plural(summary.paths, "path"),
        );
        let verdict = if summary.complete {
            "complete"
        } else {
            "not complete"
        };
        _ = writeln!(text, "  {states}, {paths}, {verdict}");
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
        let cause = match test.cause {
            Cause::DoesNotCompile => "does not compile",
            Cause::Differs => "behaves differently on the real JVM",
            Cause::Unstable => "depends on test order, locale or time zone",
            Cause::TimedOut => "passed the time limit",
            Cause::OutOfMemory => "ran out of memory",
            Cause::Exited => "exited the JVM",
        };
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
    text
}
