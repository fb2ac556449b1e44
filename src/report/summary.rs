//! What a run did for one class, in a line or a few.

use super::{ClassReport, Status, plural, visible};

/// The line for a class.
pub fn summary(report: &ClassReport) -> String {
    let ClassReport { class, seconds, .. } = report;
    let reason = report.reason.as_deref().unwrap_or_default();
    let text = match (report.status, &report.file) {
        (Status::Written, Some(file)) => {
            let (coverage, tests) = (coverage(report), plural(report.tests, "test"));
            format!("{class}: {coverage}, {tests}, {seconds:.1} s, {file}")
        }
        (Status::Skipped, _) => format!("{class}: skipped: {reason}"),
        _ => format!("error: {class} got no suite: {reason}"),
    };
    visible(&text)
}

pub fn share(covered: usize, branches: usize) -> String {
    match covered.saturating_mul(100).checked_div(branches) {
        Some(share) => format!("{covered}/{branches} branches ({share}%)"),
        None => "no branches".into(),
    }
}

/// A line for each test that an update has touched, or has found broken, to follow the summary.
pub fn changes(report: &ClassReport) -> String {
    visible(&String::from_iter(
        report.changes.iter().map(|it| format!("\n  {}", it.line())),
    ))
}

fn coverage(report: &ClassReport) -> String {
    let (covered, branches) = (report.branches_covered, report.branches);
    let mut text = share(covered, branches);
    if let Some(own) = report.own_tests.as_ref().filter(|_| branches > 0) {
        text = format!("from {} to {text}", share(own.branches_covered, branches));
    }
    if let Some(it) = report.extent {
        // A class that was compiled without line numbers has none.
        if it.lines > 0 {
            text += &format!(", {}/{} lines", it.lines_covered, it.lines);
        }
        text += &format!(", {}/{} methods", it.methods_covered, it.methods_total);
    }
    text
}
