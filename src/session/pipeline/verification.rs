//! Takes a suite to the real JVM until what remains of it passes there.

use engine::findings::Finding;
use engine::search::Search;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::junit::{self, Printed, Style};
use crate::report::{Cause, ClassReport, LeftOut};
use crate::suite::{self, Banned, Fixture, Given, Test};
use crate::verify::{Failure, FailureKind, Source, Verdict, Verifier, VerifyError, World};

/// How often tests that were left out are replaced by others for the same goals.
const REPLACEMENTS: usize = 1;
/// Each check drops something, but tests that disturb each other could go on for long.
const MAX_CHECKS: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum VerificationError {
    #[error(transparent)]
    Jvm(#[from] VerifyError),
    #[error("javac rejects the suite as a whole: {0}")]
    Rejected(String),
    #[error("its tests keep failing on the real JVM, each time others")]
    Unsettled,
    #[error("each of its tests would use static state that a test cannot set and put back: {0}")]
    SharedState(String),
}

/// The tests that passed, and their source.
pub fn verified_suite(
    search: &mut Search,
    (findings, given): (&[Finding], &Given),
    verifier: &mut Verifier,
    (style, mut condenses): (Style, bool),
    report: &mut ClassReport,
) -> Result<(Vec<Test>, Printed), VerificationError> {
    let subject = search.pool.subject;
    let (mut tests, mut banned) = (Vec::new(), Banned::default());
    let (mut selections, mut needs_more) = (0, true);
    let (mut fixture, mut shared_fields) = (Fixture::default(), IndexSet::new());
    // The tests that have passed in every world of the real JVM.
    let mut proven = Vec::<String>::new();
    for _ in 0..MAX_CHECKS {
        while needs_more && selections <= REPLACEMENTS {
            let mut more = suite::more_tests(search, (&tests, given), &banned);
            super::findings::mark(&mut search.pool, findings, &mut more);
            report.tests_checked += more.len();
            tests.extend(more);
            selections += 1;
            let dependent;
            (fixture, dependent) = suite::isolate(&mut search.pool, &mut tests);
            needs_more = !dependent.is_empty();
            report.tests_checked -= dependent.len();
            for (test, field) in dependent {
                shared_fields.extend(field.map(|it| subject.program.field(it)).map(|field| {
                    let class = subject.program.class(field.class);
                    format!("{}.{}", class.java_name(), field.name)
                }));
                banned.add(&subject.catalog, &test, &tests);
            }
        }
        suite::assign_names(subject, &mut tests);
        let print =
            |tests: &[Test]| junit::print_within(&fixture, subject, tests, style, condenses);
        let mut printed = print(&tests);
        if !printed.repeated.is_empty() {
            for &(at, first) in printed.repeated.iter().rev() {
                let test = tests.remove(at);
                tests[first].chosen.absorb(test.chosen);
                report.tests_checked -= 1;
            }
            suite::assign_names(subject, &mut tests);
            printed = print(&tests);
        }
        if tests.is_empty() && report.left_out.is_empty() && !shared_fields.is_empty() {
            let fields = shared_fields.iter().join(", ");
            return Err(VerificationError::SharedState(fields));
        }
        if tests.is_empty() {
            return Ok((tests, printed));
        }
        let source = Source {
            class_name: &printed.class_name,
            text: &printed.text,
            release: printed.release,
        };
        let verdict = verifier.check(&source, &proven.iter().map(String::as_str).collect_vec())?;
        if printed.is_condensed && blames_shared_line(&verdict, &printed) {
            (condenses, proven) = (false, Vec::new());
            continue;
        }
        let mut dropped = match verdict {
            Verdict::Ran(failures, warnings) if failures.is_empty() => {
                let warnings = warnings.iter().map(|it| (it.line, it.category.as_str()));
                printed.suppress(subject, warnings);
                for (at, test) in tests.iter_mut().enumerate() {
                    test.name = printed.name_of(at).unwrap_or(&test.name).into();
                    let covers = &mut test.chosen.covers;
                    let mut more = fixture.covers.clone();
                    more.retain(|outcome| !covers.contains(outcome));
                    covers.append(&mut more);
                }
                return Ok((tests, printed));
            }
            Verdict::Ran(failures, _) => {
                let names = tests.iter().map(|it| it.name.clone());
                proven = names
                    .filter(|name| failures.iter().all(|it| it.test != *name))
                    .collect();
                judge_failures(&mut tests, &printed, failures)
            }
            Verdict::Rejected(errors) => {
                let mut faulty = IndexMap::new();
                for error in errors {
                    let blamed = printed.blamed_for(error.line, tests.len());
                    if blamed.is_empty() {
                        return Err(VerificationError::Rejected(error.message));
                    }
                    for test in blamed {
                        let fault = (Cause::DoesNotCompile, error.message.clone());
                        faulty.entry(test).or_insert(fault);
                    }
                }
                // Each test gets a second chance, with nothing left to inference.
                faulty.retain(|&test, _| std::mem::replace(&mut tests[test].is_explicit, true));
                faulty
            }
        };
        needs_more = !dropped.is_empty();
        // Only a suite that keeps its tests and its fixture can count on the last check.
        proven.retain(|_| !needs_more);
        dropped.sort_keys();
        for (at, (cause, message)) in dropped.into_iter().rev() {
            let test = tests.remove(at);
            report.left_out.push(LeftOut {
                test: test.name.clone(),
                cause,
                message,
                source: printed.source_of(at),
            });
            banned.add(&subject.catalog, &test, &tests);
        }
    }
    Err(VerificationError::Unsettled)
}

/// Whether something went wrong that is not one test's own.
fn blames_shared_line(verdict: &Verdict, printed: &Printed) -> bool {
    let is_shared = |line: usize| printed.origin(line).is_none();
    match verdict {
        Verdict::Rejected(errors) => errors.iter().any(|it| is_shared(it.line)),
        Verdict::Ran(failures, _) => failures.iter().any(|it| it.line.is_none_or(is_shared)),
    }
}

/// Removes the checks that depend on the environment, and returns the tests that have to go.
fn judge_failures(
    tests: &mut [Test],
    printed: &Printed,
    failures: Vec<Failure>,
) -> IndexMap<usize, (Cause, String)> {
    let mut dropped = IndexMap::new();
    let mut unstable_checks = FxHashSet::default();
    for failure in failures {
        let Some(test) = tests.iter().position(|test| test.name == failure.test) else {
            continue;
        };
        let check = failure.line.and_then(|line| printed.origin(line)?.1);
        let cause = match (failure.kind, failure.world, check) {
            (FailureKind::Assertion, World::Varied, Some(check)) => {
                unstable_checks.insert((test, check));
                continue;
            }
            (FailureKind::TimedOut, ..) => Cause::TimedOut,
            (FailureKind::OutOfMemory, ..) => Cause::OutOfMemory,
            (FailureKind::Exited, ..) => Cause::Exited,
            (_, World::Varied, _) => Cause::Unstable,
            (_, World::Plain, _) => Cause::Differs,
        };
        dropped.entry(test).or_insert((cause, failure.message));
    }
    for (at, test) in tests.iter_mut().enumerate() {
        test.keep_checks(|check| !unstable_checks.contains(&(at, check)));
    }
    dropped
}
