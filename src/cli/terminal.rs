//! A report as text: a few lines for each class.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{note, print_json};
use crate::report::changes::OwnTests;
use crate::report::files::{FilesError, PAGE};
use crate::report::open::{OpenBranch, by_reason};
use crate::report::summary::share;
use crate::report::{ClassReport, CriterionReport, EndingCount, Report, plural, visible};
use crate::session::settings::Output;

/// An ending is worth a line if it takes one path in this many, or blocks a method.
const NOTABLE: u64 = 100;
/// How many lines are named for each reason of open branches.
const MAX_LINES: usize = 6;

/// Writes the files of a report and prints its JSON, as far as these are asked for.
pub fn publish(report: &mut Report, output: &Output) -> Result<(), FilesError> {
    let missing = output.reporting.write(report)?;
    if let Some(folder) = &output.reporting.folder {
        note(&report_written(&folder.join(PAGE), &missing));
    }
    if output.json {
        print_json(report);
    }
    Ok(())
}

/// What `--only-gaps` has gained in all, and what it could not see.
pub fn gaps(report: &Report) -> Option<(String, String)> {
    let classes = report
        .classes
        .iter()
        .filter_map(|it| Some((it, it.own_tests.as_ref()?)));
    classes.clone().next()?;
    let sum = |count: fn(&ClassReport, &OwnTests) -> usize| {
        classes.clone().map(|it| count(it.0, it.1)).sum::<usize>()
    };
    let (branches, tests) = (
        sum(|it, _| it.branches),
        plural(sum(|it, _| it.tests), "test"),
    );
    let (before, after) = (
        sum(|_, own| own.branches_covered),
        sum(|it, _| it.branches_covered),
    );
    let total = format!(
        "in all: your tests cover {}, and with {tests} of ours {}",
        share(before, branches),
        share(after, branches)
    );
    let unseen = classes
        .filter(|it| !it.1.has_coverage_data)
        .flat_map(|it| &it.1.not_run);
    let unseen = BTreeSet::from_iter(unseen);
    let warning = unseen.first().map_or(String::new(), |first| {
        let more = if unseen.len() > 1 { format!(" and {} more", unseen.len() - 1) } else { String::new() };
        format!(
            "warning: tests of {first}{more} cannot run on the SJVM, and no data of JaCoCo fits the classes; \
             run them under JaCoCo, and pass --jacoco"
        )
    });
    Some((total, visible(&warning)))
}

/// A line for each criterion, to follow the summary.
pub fn criteria(report: &ClassReport) -> String {
    let line = |it: &CriterionReport| {
        format!(
            "\n  {}: {} covered, {} proved infeasible, {} open",
            it.criterion, it.covered, it.infeasible, it.open
        )
    };
    report.criteria.iter().map(line).collect()
}

/// What held the coverage back, and what was left out. Empty if there is nothing to say.
pub fn notes(report: &ClassReport) -> String {
    let mut lines = Vec::new();
    if let Some(summary) = report.exhaustive.as_ref().map(|it| &it.summary) {
        let states = plural(summary.states, "state");
        let paths = plural(report.paths, "path");
        let not = if summary.complete { "" } else { "not " };
        lines.push(format!("{states}, {paths}, {not}complete"));
        lines.extend(summary.doubts.iter().map(|doubt| format!("  {doubt}")));
    }
    lines.extend(endings(report));
    lines.extend(open_branches(&report.open_branches));
    lines.extend((report.user_goals.iter()).map(|it| format!("{}: {}", it.goal, it.verdict())));
    for it in &report.findings {
        let place = format!("{}.{}", it.place.class, it.place.method) + &it.place.line_suffix();
        lines.push(format!("likely bug in {place}: {}", it.message));
        lines.extend((it.sequence.iter()).map(|statement| format!("    {statement}")));
    }
    for it in &report.left_out {
        let message = it.message.lines().next().unwrap_or_default();
        lines.push(format!("left out {}: it {}: {message}", it.test, it.cause));
    }
    lines.extend(report.solver.iter().flat_map(solver_table));
    visible(&lines.iter().map(|it| format!("  {it}\n")).join(""))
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
    by_reason(all.iter()).into_iter().map(|(reason, branches)| {
        let lines: BTreeSet<u16> = branches.iter().filter_map(|it| it.place.line).collect();
        let named = lines.iter().take(MAX_LINES).join(", ");
        let place = match lines.len() {
            0 => String::new(),
            1 => format!(" in line {named}"),
            2..=MAX_LINES => format!(" in lines {named}"),
            _ => format!(" in lines {named}, ..."),
        };
        let help = branches.iter().find_map(|it| it.explanation.help.as_ref());
        let help = help.map_or(String::new(), |it| format!("; {it}"));
        format!("{} open{place}: {reason}{help}", branches.len())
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
    let warning = missing.first().map_or(String::new(), |first| {
        let rest = match missing.len() - 1 {
            0 => String::new(),
            more => format!(", and lacks {more} more"),
        };
        format!("warning: --sources has no {first} that fits its class{rest}\n")
    });
    visible(&format!("{warning}report: {}\n", page.display()))
}
