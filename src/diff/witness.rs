//! Turns a difference into a test of each version, which asserts what only that version does.

use engine::catalog::{Observer, Probe};
use engine::diff::{Comparison, Contrast, Difference, NEW, OLD, Sign};
use engine::harness::Subject;
use engine::harness::case::Case;
use engine::harness::script::{Observations, ViewName};
use itertools::Itertools;
use program::Type;

use crate::suite::{self, Check, Expected, Test, View};

pub struct Witness {
    /// As the search found it.
    pub difference: Difference,
    /// A version that does not end has none.
    pub tests: [Option<Test>; 2],
}

impl Witness {
    /// The version whose test has to fail on the other.
    pub fn base(&self) -> usize {
        base_of(&self.difference)
    }

    pub fn is_endless(&self) -> bool {
        matches!(self.difference.sign, Sign::Endless(..))
    }
}

fn base_of(difference: &Difference) -> usize {
    match difference.sign {
        Sign::Endless(side, _) => 1 - side,
        _ => OLD,
    }
}

/// Those that are unstable, or may do harm, are refuted.
pub fn of(comparison: &mut Comparison, differences: Vec<Difference>) -> Vec<Witness> {
    let subjects = comparison.subjects();
    let mut witnesses = Vec::new();
    for side in [OLD, NEW] {
        let own = differences.iter().filter(|it| base_of(it) == side);
        let shrunk = comparison.for_each(side, own.collect(), |runner, contrast, difference| {
            let (case, kind) = (&difference.cases[side], difference.sign.kind());
            let calls = |case: &Case| Vec::from_iter(case.steps.iter().map(|it| it.call));
            let (culprit, last) = (calls(case)[difference.step], calls(case).pop());
            let mut shows = |runner: &mut _, case: &Case| {
                let is_alike = |it| {
                    matches!(it, Contrast::Shown(steps, sign) if steps == case.len() && sign.kind() == kind)
                };
                let calls = calls(case);
                calls.contains(&culprit) && calls.last() == last.as_ref() && is_alike(contrast(runner, case))
            };
            let shrunk = suite::shrink_while(subjects[side], runner, case, &mut shows);
            (difference, shrunk)
        });
        for (difference, case) in shrunk {
            let found = [&case, &difference.cases[side]].into_iter().dedup();
            match found
                .into_iter()
                .find_map(|it| tests(comparison, difference, it))
            {
                Some(tests) => witnesses.push(Witness {
                    difference: difference.clone(),
                    tests,
                }),
                None => comparison.refute(difference),
            }
        }
    }
    witnesses
}

fn tests(
    comparison: &mut Comparison,
    difference: &Difference,
    case: &Case,
) -> Option<[Option<Test>; 2]> {
    let (base, subjects) = (base_of(difference), comparison.subjects());
    let (mut test, seen) = suite::steady_test(&mut comparison.searches[base].pool, case)?;
    let result = (case.len() - 1, String::new());
    if let Sign::Endless(..) = difference.sign {
        (test.checks, test.has_time_limit) = (checks(&seen, &result), true);
        let mut tests = [None, None];
        tests[base] = Some(test);
        return Some(tests);
    }
    let twin = comparison.pairing.translations[OLD].of(case)?;
    let (twin, twins) = suite::steady_test(&mut comparison.searches[NEW].pool, &twin)?;
    let (mut tests, seen) = ([test, twin], [seen, twins]);
    let thrown = [OLD, NEW].map(|it| Some(&subjects[it].program.class(tests[it].throws?).name));
    let sign = match thrown[OLD] == thrown[NEW] {
        true => comparison
            .pairing
            .differing_views(&seen)
            .into_iter()
            .next()?,
        false => Sign::Exception(thrown.map(|it| it.cloned())),
    };
    // A version may not use what only the other asks for.
    let lenient = tests
        .iter()
        .flat_map(|it| it.chosen.lenient.clone())
        .unique()
        .collect_vec();
    for (side, test) in tests.iter_mut().enumerate() {
        test.chosen.lenient.clone_from(&lenient);
        test.is_exact = matches!(sign, Sign::Rounding(_));
        test.checks = match &sign {
            Sign::Value(name) | Sign::Message(name) | Sign::Rounding(name) => {
                let mut checks = checks(&seen[side], name);
                let [own, other] = [side, 1 - side].map(|it| &seen[it].0[name].by_name);
                // Further calls with other arguments would go unnoticed.
                if let (Some(check), [(_, pattern), ..]) = (checks.last_mut(), own.calls())
                    && own.admits(other)
                {
                    check.expected = Expected::Calls(vec![(
                        own.times(),
                        vec![Expected::NotNull; pattern.len()],
                    )]);
                }
                checks
            }
            _ if test.throws.is_none() => checks(&seen[side], &result),
            _ => Vec::from_iter(exact_class(subjects[side], test, thrown[1 - side])),
        };
    }
    Some(tests.map(Some))
}

/// That of a view comes last, after the verification in which a captor takes its value.
fn checks(seen: &Observations, name: &ViewName) -> Vec<Check> {
    let Some(own) = seen.0.get(name) else {
        return Vec::new();
    };
    let verifications = seen.0.values().filter(|it| {
        matches!(it.view.probe(), Some(Probe::Calls(..)))
            && it.view.via.len() == 1
            && own.view.is_within(&it.view)
    });
    let check = |it: &engine::harness::script::Observation| Check {
        view: it.view.clone(),
        expected: match it.value {
            Expected::Untouched => Expected::Calls(Vec::new()),
            ref value => value.clone(),
        },
        before: None,
    };
    verifications.chain([own]).map(check).collect()
}

/// `assertThrows` takes a subclass too, so it needs help if the other version throws one.
fn exact_class(subject: &Subject, test: &Test, other: Option<&String>) -> Option<Check> {
    let (program, own) = (subject.program, test.throws?);
    let is_unrelated = program
        .load(other?)
        .is_ok_and(|it| !program.is_subtype(it, own));
    (!is_unrelated).then_some(())?;
    let getter = program
        .method_named(program::OBJECT, "getClass", "()Ljava/lang/Class;")
        .ok()?;
    let via = vec![
        Observer::new(
            Probe::Thrown,
            "exception",
            Type::class("java/lang/Throwable"),
        ),
        Observer::new(
            Probe::Method(getter),
            "getClass",
            Type::class("java/lang/Class"),
        ),
    ];
    Some(Check {
        view: View {
            step: test.chosen.case.len() - 1,
            via,
        },
        expected: Expected::Class(own),
        before: None,
    })
}
