//! Puts the findings of `races` into words, has a real JVM confirm them, and prints their tests.

mod wording;

use engine::findings::Fault;
use engine::harness::Subject;
use engine::races::{Finding, Seen};
use itertools::Itertools;
use rayon::prelude::*;
use sjvm::Ending;

use crate::junit::races::{self, Named, Script};
use crate::junit::{self, Style};
use crate::report::FindingReport;
use crate::verify::{Forced, Source, Verdict, Verifier, VerifyError};

/// A real thread may be held up at the wrong moment, so a schedule gets another go.
const TRIES: usize = 2;

pub struct Told {
    pub reports: Vec<FindingReport>,
    /// The source of a class of tests, under the first of its names.
    pub tests: Option<String>,
    /// Why findings have no test.
    pub notes: Vec<String>,
}

/// Each finding comes with what it may do outside the JVM, and then nothing runs it.
pub fn tell(
    subject: &Subject,
    found: &[(Finding, Option<Ending>)],
    (style, wants_tests): (Style, bool),
    verifier: &mut Verifier,
) -> Result<Told, VerifyError> {
    let findings = found.iter().map(|it| &it.0).collect_vec();
    let scripts = findings
        .iter()
        .map(|it| Script::of(subject, it, style))
        .collect_vec();
    let names = races::names(subject, &findings);
    let mut reports = findings
        .iter()
        .zip(&scripts)
        .map(|(it, script)| wording::report(subject, it, script))
        .collect_vec();
    let messages = reports.iter().map(|it| it.message.clone()).collect_vec();
    let named = |at: usize| Named {
        name: &names[at],
        finding: findings[at],
        script: &scripts[at],
        comment: format!("Found with {}.", messages[at]),
    };
    let class = junit::named_suite(subject.program, subject.catalog.subject, "Races", 1);
    let package = junit::suite_package(subject.program, subject.catalog.subject);
    let class_name = format!("{package}/{class}")
        .trim_start_matches('/')
        .replace('/', ".");
    let mut compiled = Vec::new();
    for (at, (_, harm)) in found.iter().enumerate() {
        compiled.push(match harm {
            Some(ending) => Err(format!(
                "it was not run, since it may reach the {}",
                engine::paths::method::why_ended(ending)
            )),
            None => verifier
                .compile_scenarios(
                    &class_name,
                    &races::scenarios(subject, &class, &[named(at)]),
                )?
                .map_err(|it| format!("its scenario does not compile: {it}")),
        });
    }
    let jvms = verifier.forcer();
    let force = |(at, compiled): (usize, &Result<_, String>)| {
        let mut verdict = Err(String::new());
        for _ in 0..TRIES {
            verdict = match compiled {
                Ok(scenarios) => judge(
                    findings[at],
                    jvms.force(subject.program, scenarios, (at, &names[at]), findings[at])?,
                ),
                Err(why) => Err(why.clone()),
            };
            if verdict.is_ok() {
                break;
            }
        }
        Ok(verdict)
    };
    let verdicts: Result<Vec<_>, VerifyError> =
        compiled.par_iter().enumerate().map(force).collect();
    for (race, verdict) in reports
        .iter_mut()
        .filter_map(|it| it.race.as_mut())
        .zip(verdicts?)
    {
        (race.confirmed, race.confirmation) = (verdict.is_ok(), verdict.unwrap_or_else(|why| why));
    }
    let mut told = Told {
        reports,
        tests: None,
        notes: Vec::new(),
    };
    let mut tested = Vec::new();
    for (at, finding) in findings.iter().enumerate().filter(|_| wants_tests) {
        let objection = match &compiled[at] {
            Err(why) => why,
            Ok(_) if finding.leaves_threads => "each round would leave a thread behind",
            Ok(_) if finding.changes_defaults => {
                "it changes a default of the JVM, such as the locale"
            }
            Ok(_) => {
                tested.push(at);
                continue;
            }
        };
        told.notes
            .push(format!("{} gets no test: {objection}", names[at]));
    }
    if !tested.is_empty() {
        let all = tested.iter().map(|&it| named(it)).collect_vec();
        let print = |warnings: &[String]| races::tests(subject, &class, &all, (style, warnings));
        let (text, release) = (
            print(&[]),
            subject
                .program
                .class(subject.catalog.subject)
                .test_release(),
        );
        match verifier.compile_only(&Source {
            class_name: &class_name,
            text: &text,
            release,
        })? {
            Verdict::Ran(_, warnings) => {
                told.tests = Some(print(
                    &warnings
                        .into_iter()
                        .map(|it| it.category)
                        .sorted()
                        .dedup()
                        .collect_vec(),
                ))
            }
            Verdict::Rejected(errors) => told.notes.extend(
                errors
                    .first()
                    .map(|it| format!("the tests do not compile: {}", it.message)),
            ),
        }
    }
    for at in tested.into_iter().filter(|_| told.tests.is_some()) {
        if let Some(race) = &mut told.reports[at].race {
            race.test = Some(races::test_name(&names[at]));
        }
    }
    Ok(told)
}

/// What the real JVM saw, if that is the same kind of fault.
fn judge(finding: &Finding, forced: Forced) -> Result<String, String> {
    let outcomes = match forced {
        Forced::Differs(outcomes) => outcomes,
        Forced::Agrees => return Err("there the calls gave what a sequential order gives".into()),
        Forced::Failed(why) => return Err(why),
    };
    let own = outcomes
        .split(", but in sequence")
        .next()
        .unwrap_or_default();
    let is_stuck = own.contains(wording::STUCK);
    let is_same = match (finding.fault, &finding.seen[finding.call]) {
        (Fault::ConcurrentException, Seen::Threw(exception)) => own.contains(exception),
        _ => is_stuck == finding.seen.contains(&Seen::Stuck),
    };
    if is_same {
        Ok(outcomes)
    } else {
        Err(format!("it went wrong in another way. {outcomes}"))
    }
}
