//! Decides what a test asserts: what its last call returned or changed, in every world alike.

use rayon::prelude::*;

use super::observe::{self, Sight, View};
use super::{Candidate, Check, Expected, Test};
use crate::analysis::access::Access;
use crate::analysis::catalog::Catalog;
use crate::explore::Workshop;
use crate::explore::case::Case;

/// Besides the plain one. Two hash orders can agree by chance, so a third helps.
const OTHER_WORLDS: u32 = 3;
const CHECKS_PER_OBJECT: usize = 3;
const TESTS_PER_TASK: usize = 8;

pub fn complete(workshop: &mut Workshop, candidates: Vec<Candidate>) -> Vec<Test> {
    let subject = workshop.subject;
    let plain = workshop.round(
        candidates.chunks(TESTS_PER_TASK).collect(),
        |runner, chunk| {
            let look = |candidate: &Candidate| {
                let views = observe::views(runner, &candidate.case);
                let sight = observe::look(runner, &candidate.case, &views, u64::MAX);
                (views, sight)
            };
            Some(chunk.iter().map(look).collect::<Vec<_>>())
        },
    );
    let mut seen: Vec<(Vec<View>, Option<Sight>)> = plain.into_iter().flatten().flatten().collect();
    let elsewhere: Vec<_> = (1..=OTHER_WORLDS)
        .into_par_iter()
        .map(|world| {
            workshop.in_world(world).round(vec![()], |runner, ()| {
                let pairs = candidates.iter().zip(&seen);
                Some(
                    pairs
                        .map(|(it, (views, _))| {
                            observe::look_after(runner, &it.case, views, u64::MAX)
                        })
                        .collect::<Vec<_>>(),
                )
            })
        })
        .collect();
    for world in elsewhere.into_iter().flatten().flatten() {
        for ((_, sight), other) in seen.iter_mut().zip(world) {
            *sight = sight
                .take()
                .zip(other)
                .filter(|(sight, other)| sight.throws == other.0)
                .map(|(mut sight, other)| {
                    for (value, other) in sight.after.iter_mut().zip(other.1) {
                        value.take_if(|value| Some(&*value) != other.as_ref());
                    }
                    sight
                });
        }
    }
    let access = Access::from_package_of(subject.program, subject.catalog.subject);
    let tests = candidates
        .into_iter()
        .zip(seen)
        .filter_map(|(chosen, (views, sight))| {
            let sight = sight?;
            let nameable = |class| {
                subject
                    .program
                    .supertypes(class)
                    .map(|it| it.id)
                    .find(|&it| access.class(it))
            };
            let (checks, changes_state) = pick(&subject.catalog, &chosen.case, &views, &sight);
            Some(Test {
                name: String::new(),
                chosen,
                throws: sight.throws.and_then(nameable),
                checks,
                changes_state,
                is_explicit: false,
            })
        });
    tests.collect()
}

/// Whether a value is more than what a field starts with.
fn is_telling(expected: &Expected) -> bool {
    !matches!(
        expected,
        Expected::Null | Expected::NotNull | Expected::Number(_, 0)
    )
}

/// The checks, and whether they show a change.
fn pick(catalog: &Catalog, case: &Case, views: &[View], sight: &Sight) -> (Vec<Check>, bool) {
    let last = case.len() - 1;
    let all: Vec<(Check, bool)> = (views.iter().zip(sight.after.iter().zip(&sight.before)))
        .filter_map(|(view, (after, before))| {
            let check = Check {
                step: view.step,
                via: view.via.clone(),
                expected: after.clone()?,
            };
            Some((
                check,
                view.step == last || (before.is_some() && before != after),
            ))
        })
        .collect();
    let mut checks = Vec::new();
    for object in all.chunk_by(|a, b| a.0.step == b.0.step) {
        let changed = object
            .iter()
            .filter(|(_, is_changed)| *is_changed)
            .map(|(check, _)| check);
        checks.extend(describe(
            changed.collect(),
            object[0].0.step == last,
            CHECKS_PER_OBJECT,
        ));
    }
    // Where a call that could have changed its receiver did not, that is what it does.
    let may_write = !catalog
        .graphs
        .invokable(case.steps[last].call)
        .effects
        .writes
        .is_empty();
    if checks.is_empty() && (sight.throws.is_none() || may_write) {
        let receiver = case.steps[last].results().next();
        let unchanged = all
            .iter()
            .map(|(check, _)| check)
            .filter(|check| Some(check.step) == receiver);
        return (describe(unchanged.collect(), false, 1), false);
    }
    (checks, true)
}

/// The few among one object's checks that say the most.
fn describe(mut checks: Vec<&Check>, is_result: bool, limit: usize) -> Vec<Check> {
    let whole = checks.iter().copied().find(|check| check.via.is_none());
    if let Some(whole) = whole.filter(|whole| match whole.expected {
        Expected::NotNull => false,
        Expected::Array(_) | Expected::List(_) => true,
        _ => is_result,
    }) {
        return vec![whole.clone()];
    }
    checks.retain(|check| check.via.is_some() && check.expected != Expected::NotNull);
    let is_text = |check: &Check| check.via.as_ref().is_some_and(|via| via.name == "toString");
    let is_flag = |check: &Check| {
        matches!(
            check.expected,
            Expected::Number(solver::Primitive::Boolean, _)
        )
    };
    let mut ranked: Vec<usize> = (0..checks.len()).collect();
    ranked.sort_by_key(|&at| {
        (
            is_result && !is_telling(&checks[at].expected),
            is_flag(checks[at]),
            is_text(checks[at]),
        )
    });
    let telling = checks
        .iter()
        .filter(|check| !is_result || is_telling(&check.expected))
        .count();
    ranked.truncate(limit.min(telling.max(1)));
    ranked.sort_unstable();
    let picked: Vec<Check> = ranked.into_iter().map(|at| checks[at].clone()).collect();
    if picked.is_empty() && is_result {
        whole.into_iter().cloned().collect()
    } else {
        picked
    }
}
