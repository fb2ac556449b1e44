//! Puts findings into words, and marks the tests that pin them.

use engine::findings::{self, Finding};
use engine::harness::{RunnerPool, Subject};

use crate::junit::{self, Framework};
use crate::report::{FindingReport, Place};
use crate::suite::{Candidate, Test};

pub fn report(subject: &Subject, finding: &Finding) -> FindingReport {
    let site = finding.site;
    FindingReport {
        kind: site.fault,
        message: site.fault.describe().into(),
        place: Place::of(subject.program, site.method, site.insn),
        sequence: statements(subject, finding),
        race: None,
    }
}

/// The body of a JUnit 4 test without checks is the bare calls.
fn statements(subject: &Subject, finding: &Finding) -> Vec<String> {
    let test = Test {
        name: "finding".into(),
        chosen: Candidate::new(&finding.case, Vec::new()),
        ..Test::default()
    };
    junit::statements(subject, &test, Framework::Junit4.into())
}

pub fn mark(pool: &mut RunnerPool, found: &[Finding], tests: &mut [Test]) {
    let subject = pool.subject;
    if !found.is_empty() {
        pool.round(vec![tests], |runner, tests| {
            for test in tests {
                test.pins = findings::pinned_by(subject, runner, found, &test.chosen.case)
                    .map(|it| it.fault);
            }
            Some(())
        });
    }
}
