//! Has real JVMs confirm differences: each version passes its own test, and the new one fails the old one's.

use std::time::Duration;

use engine::diff::{Comparison, NEW, OLD};
use engine::harness::Subject;
use itertools::Itertools;

use super::report::DifferenceReport;
use super::witness::Witness;
use crate::junit::{self, Printed, Style, TIME_LIMIT};
use crate::suite::{self, Fixture, Test};
use crate::verify::{Failure, FailureKind, Source, Verdict, Verifier, VerifyError};

/// Each check drops a test, or spells its types out.
const MAX_CHECKS: usize = 5;
/// The first mock of a JVM takes long.
const MOCKITO_START: Duration = Duration::from_secs(7);

/// Differences that were confirmed together.
#[derive(Default)]
pub struct Confirmed {
    pub all: Vec<(Witness, DifferenceReport)>,
    /// The tests that pass on the old version and fail on the new.
    pub suite: Option<Printed>,
}

/// The tests of one version, each with the position of its witness.
struct Batch<'p> {
    subject: &'p Subject<'p>,
    style: Style,
    fixture: Fixture,
    tests: Vec<Test>,
    witnesses: Vec<usize>,
}

impl Batch<'_> {
    fn print(&self) -> Printed {
        let mut printed =
            junit::print_within(&self.fixture, self.subject, &self.tests, self.style, false);
        printed.rename(
            self.subject,
            &junit::named_suite(
                self.subject.program,
                self.subject.catalog.subject,
                "Diff",
                1,
            ),
        );
        printed
    }

    fn retain(&mut self, keeps: impl Fn(usize, &Test) -> bool) {
        let all = self.witnesses.drain(..).zip(self.tests.drain(..));
        (self.witnesses, self.tests) = all
            .filter(|it| keeps(it.0, &it.1))
            .collect_vec()
            .into_iter()
            .unzip();
    }

    /// Runs the tests until they compile, and drops those that do not.
    fn failures(
        &mut self,
        mut run: impl FnMut(&Source) -> Result<Verdict, VerifyError>,
    ) -> Result<Vec<Failure>, VerifyError> {
        for _ in 0..MAX_CHECKS {
            if self.tests.is_empty() {
                break;
            }
            let printed = self.print();
            let source = Source {
                class_name: &printed.class_name,
                text: &printed.text,
                release: printed.release,
            };
            let errors = match run(&source)? {
                Verdict::Ran(failures, _) => return Ok(failures),
                Verdict::Rejected(errors) => errors,
            };
            let blamed = errors
                .iter()
                .flat_map(|it| printed.blamed_for(it.line, self.tests.len()));
            let mut blamed = blamed.unique().collect_vec();
            blamed.retain(|&it| std::mem::replace(&mut self.tests[it].is_explicit, true));
            let blamed = blamed
                .into_iter()
                .map(|it| self.witnesses[it])
                .collect_vec();
            self.retain(|it, _| !blamed.contains(&it));
        }
        self.retain(|_, _| false);
        Ok(Vec::new())
    }

    fn keep_passing(&mut self, verifier: &mut Verifier) -> Result<(), VerifyError> {
        loop {
            let failures = self.failures(|it| verifier.check(it, &[]))?;
            let before = self.tests.len();
            self.retain(|_, test| failures.iter().all(|it| it.test != test.name));
            if self.tests.len() == before {
                return Ok(());
            }
        }
    }
}

/// Returns the confirmed ones, and the others. Only tests that leave static state alone, or that a
/// fixture keeps apart, are confirmed together.
pub fn together(
    comparison: &mut Comparison,
    verifiers: &mut [&mut Verifier; 2],
    (witnesses, style): (Vec<Witness>, Style),
) -> Result<(Confirmed, Vec<Witness>), VerifyError> {
    let mut batches = [OLD, NEW].map(|side| batch(comparison, side, &witnesses, style));
    let ([old, new], [on_old, on_new]) = (&mut batches, &mut *verifiers);
    let checked = rayon::join(|| old.keep_passing(on_old), || new.keep_passing(on_new));
    checked.0.and(checked.1)?;
    let passes = |at: usize| {
        (0..2).all(|it| witnesses[at].tests[it].is_none() || batches[it].witnesses.contains(&at))
    };
    let passing = Vec::from_iter((0..witnesses.len()).filter(|&it| passes(it)));

    let mut reports = Vec::from_iter(witnesses.iter().map(|_| None));
    for (side, batch) in batches.iter_mut().enumerate() {
        batch.retain(|it, _| passing.contains(&it) && witnesses[it].base() == side);
        let has_mocks = batch
            .tests
            .iter()
            .any(|it| it.chosen.case.has_mock(&batch.subject.catalog));
        let limit = TIME_LIMIT
            + if has_mocks {
                MOCKITO_START
            } else {
                Duration::ZERO
            };
        let failures = batch.failures(|it| verifiers[1 - side].run_once(it, limit))?;
        for (&at, test) in batch.witnesses.iter().zip(&batch.tests) {
            let failure = failures.iter().find(|it| it.test == test.name);
            reports[at] = failure
                .and_then(|it| report(comparison.subjects(), &witnesses[at], (test, style), it));
        }
        batch.retain(|it, _| reports[it].is_some());
    }
    let suite = (!batches[OLD].tests.is_empty()).then(|| batches[OLD].print());
    let (all, others) = witnesses
        .into_iter()
        .zip(reports)
        .partition_map(|it| match it {
            (witness, Some(report)) => itertools::Either::Left((witness, report)),
            (witness, None) => itertools::Either::Right(witness),
        });
    Ok((Confirmed { all, suite }, others))
}

fn batch<'p>(
    comparison: &mut Comparison<'_, 'p>,
    side: usize,
    witnesses: &[Witness],
    style: Style,
) -> Batch<'p> {
    let subject = comparison.subjects()[side];
    let own = || witnesses.iter().map(|it| it.tests[side].as_ref());
    let mut tests = own().flatten().cloned().collect_vec();
    // That sorts them too.
    suite::assign_names(subject, &mut tests);
    let position =
        |test: &Test| own().position(|it| it.is_some_and(|it| it.chosen.case == test.chosen.case));
    let positions = tests.iter().filter_map(position).collect();
    let mut isolated = tests.clone();
    let (fixture, _) = suite::isolate(&mut comparison.searches[side].pool, &mut isolated);
    let mut batch = Batch {
        subject,
        style,
        fixture: Fixture::default(),
        tests,
        witnesses: positions,
    };
    // One test has its class loader to itself, and a fixture may name what the other version lacks.
    if witnesses.len() > 1 {
        batch.fixture = fixture;
        batch.retain(|_, test| {
            isolated
                .iter()
                .any(|it| it.name == test.name && it.checks == test.checks)
        });
    }
    batch
}

/// `None` unless the other version has failed the test as the SJVM foresaw.
fn report(
    subjects: [&Subject; 2],
    witness: &Witness,
    (test, style): (&Test, Style),
    failure: &Failure,
) -> Option<DifferenceReport> {
    let (base, other) = (witness.base(), 1 - witness.base());
    let outcome = |side: usize, test| junit::outcome(subjects[side], test, style);
    let others = match (&witness.tests[other], failure.kind) {
        (Some(twin), FailureKind::Assertion) => outcome(other, twin),
        (Some(twin), FailureKind::Threw) if twin.throws.is_some() => outcome(other, twin),
        (None, FailureKind::TimedOut) => format!("does not end within {} s", TIME_LIMIT.as_secs()),
        (None, FailureKind::OutOfMemory) => "runs out of memory".into(),
        (None, _) if failure.message.contains("java.lang.StackOverflowError") => {
            "throws StackOverflowError".into()
        }
        _ => return None,
    };
    let mut outcomes = [outcome(base, test), others];
    outcomes.swap(0, base);
    let [old, new] = outcomes;
    let plain = Test {
        has_time_limit: false,
        ..test.clone()
    };
    Some(DifferenceReport {
        sequence: junit::statements(subjects[base], &plain, style),
        old,
        new,
        test: (base == OLD).then(|| test.name.clone()),
    })
}
