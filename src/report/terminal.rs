//! Progress on stderr, and a few lines for each class.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};

use super::details::Moment;
use super::markup::visible;
use super::open::OpenBranch;
use super::{ClassReport, Status};

const BAR_LENGTH: u64 = 1000;
/// An ending is worth a line if it takes one path in this many, or blocks a method.
const NOTABLE: u64 = 100;
/// How many lines are named for each reason of open branches.
const MAX_LINES: usize = 6;

/// Draws nothing unless stderr is a terminal. It also remembers how the coverage rose.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    /// The seconds and the covered branches before each round.
    rounds: Mutex<Vec<(f64, usize)>>,
    search_seconds: OnceLock<f64>,
}

impl Progress {
    pub fn start(class: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:24}] {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::new(BAR_LENGTH)
                .with_style(style.progress_chars("=> "))
                .with_prefix(visible(class)),
            started: Instant::now(),
            rounds: Mutex::default(),
            search_seconds: OnceLock::new(),
        }
    }

    fn seconds(&self) -> f64 {
        self.started.elapsed().as_millis() as f64 / 1000.0
    }

    /// Called before each round. `done` runs from 0 to 1.
    pub fn searching(&self, done: f64, covered: usize, branches: usize) {
        self.bar.set_position((done * BAR_LENGTH as f64) as u64);
        self.bar
            .set_message(format!("{covered}/{branches} branches"));
        let mut rounds = self.rounds.lock().unwrap_or_else(PoisonError::into_inner);
        rounds.push((self.seconds(), covered));
    }

    pub fn checking(&self) {
        self.search_seconds.get_or_init(|| self.seconds());
        self.bar.set_position(BAR_LENGTH);
        self.bar.set_message("checking the tests on a real JVM");
    }

    /// The start of the search, each rise, and its end after so many rounds.
    pub fn timeline(&self, rounds: u64, covered: usize) -> Vec<Moment> {
        let moment = |(round, &(seconds, branches_covered))| Moment {
            round,
            seconds,
            branches_covered,
        };
        let known = self.rounds.lock().unwrap_or_else(PoisonError::into_inner);
        let mut moments: Vec<Moment> = (0..rounds).zip(known.iter()).map(moment).collect();
        moments.dedup_by_key(|it| it.branches_covered);
        let end = (*self.search_seconds.get_or_init(|| self.seconds()), covered);
        moments.push(moment((rounds, known.get(rounds as usize).unwrap_or(&end))));
        moments
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
    if let Some(super::ExhaustiveReport { summary, .. }) = &report.exhaustive {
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
pub fn report_written(page: &Path, missing: &[String]) -> String {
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
