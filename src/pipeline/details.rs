//! What a finished suite covers, and why not the rest.

use super::{Settings, criteria};
use crate::explore::Search;
use crate::junit::Printed;
use crate::report::terminal::Progress;
use crate::report::{ClassReport, Place};
use crate::suite::{self, Test};

pub fn record(
    search: &mut Search,
    (tests, _): (&[Test], &Printed),
    _: &Settings,
    _: &Progress,
    report: &mut ClassReport,
) {
    let subject = search.workshop.subject;
    report.tests = tests.len();
    let open = suite::open_branches(&search.workshop, tests);
    report.branches_covered = report.branches - open.len();
    report.open_branches = open
        .iter()
        .map(|&it| &subject.goals.outcomes[it as usize])
        .map(|it| Place::of(subject.program, it.method, it.insn))
        .collect();
    (report.mutants, report.mutants_killed) =
        (subject.mutants.all.len(), suite::mutants_killed(tests));
    report.criteria = criteria::report(search, tests);
}
