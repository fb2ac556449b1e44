//! Things that are true of a test, as clauses that can tell its name from another's.

use engine::catalog::{Action, Role};
use engine::goals::OutcomeKind;
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use indexmap::{IndexMap, IndexSet};
use sjvm::OutcomeId;
use solver::Primitive;

use super::phrases::{action_name, prefix, spelled, type_words, value_words, words};
use super::{Expected, Test, conditions};
use crate::java::Decompiler;

/// The most telling first.
pub fn clauses(subject: &Subject, decompiler: &Decompiler, test: &Test) -> IndexSet<String> {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let last = &case.steps[case.len() - 1];
    let invokable = catalog.invokable(last.call);
    let (own, in_helpers) = branch_clauses(subject, decompiler, test);
    let mut clauses: IndexSet<String> = goal_clauses(subject, test).collect();
    clauses.extend(own.iter().take(2).cloned());
    let arguments = || {
        last.args
            .iter()
            .zip(&invokable.parameters)
            .skip(invokable.has_receiver.into())
    };
    for (arg, parameter) in arguments().filter(|_| invokable.method().is_some()) {
        let name = parameter
            .name
            .as_deref()
            .map_or_else(|| type_words(&catalog.ty(parameter.ty).ty), words);
        let is_said = clauses
            .iter()
            .any(|clause| clause.starts_with(&format!("When{name}")));
        clauses.extend(
            special_value(subject, case, arg)
                .filter(|_| !is_said)
                .map(|it| format!("When{name}Is{it}")),
        );
    }
    let mut earlier_calls = earlier_calls(subject, case).into_iter();
    clauses.extend(earlier_calls.next());
    let types: IndexSet<String> = arguments()
        .map(|(_, it)| type_words(&catalog.ty(it.ty).ty))
        .collect();
    clauses.extend(
        (!types.is_empty()).then(|| format!("With{}", types.into_iter().collect::<String>())),
    );
    clauses.extend(
        in_helpers
            .into_iter()
            .take(2)
            .chain(own)
            .chain(earlier_calls),
    );
    for step in case.steps.iter().rev() {
        let values: Vec<String> = step
            .args
            .iter()
            .filter_map(|arg| literal(subject, case, arg))
            .collect();
        clauses.extend(
            (1..=3)
                .contains(&values.len())
                .then(|| format!("With{}", values.join("And"))),
        );
    }
    clauses
}

/// What the user asked this test to cover.
fn goal_clauses(subject: &Subject, test: &Test) -> impl Iterator<Item = String> {
    let is_duty = |outcome| {
        test.chosen
            .duties
            .iter()
            .any(|it| it.outcome() == Some(outcome))
    };
    let goals = subject
        .steering
        .goals
        .iter()
        .filter(move |it| is_duty(it.outcome));
    let parts = goals.flat_map(|it| &it.words);
    parts.map(|part| format!("When{}", String::from_iter(part.iter().map(|it| words(it)))))
}

/// The conditions that held in the method that the test calls, and in the others. What a helper
/// compares tells a reader little, unless it is the check that threw.
fn branch_clauses(
    subject: &Subject,
    decompiler: &Decompiler,
    test: &Test,
) -> (Vec<String>, Vec<String>) {
    let case = &test.chosen.case;
    let about = |outcome: OutcomeId| &subject.goals.outcomes[outcome];
    let name = |method| &subject.program.method(method).name;
    let called = (case.invokable(&subject.catalog, case.len() - 1).method()).map(name);
    let is_own = |outcome: OutcomeId| Some(name(about(outcome).method)) == called;
    let is_duty = |outcome: OutcomeId| {
        test.chosen
            .duties
            .iter()
            .any(|duty| duty.outcome() == Some(outcome))
    };
    let reached: IndexSet<OutcomeId> = test
        .chosen
        .merits
        .iter()
        .filter_map(|merit| merit.outcome())
        .collect();
    // In a loop a branch goes both ways, and says nothing about the input.
    let is_one_sided = |&outcome: &OutcomeId| {
        about(outcome)
            .siblings
            .iter()
            .all(|it| it == outcome || !reached.contains(&it))
    };
    let mut branches: Vec<OutcomeId> = reached
        .iter()
        .copied()
        .filter(|&it| about(it).kind == OutcomeKind::Branch)
        .filter(is_one_sided)
        .collect();
    if test.throws.is_some() {
        // The last branch before the throw is its cause.
        branches.reverse();
        branches.truncate(1);
    }
    branches.sort_by_key(|&it| (!is_duty(it), std::cmp::Reverse(about(it).insn)));
    let (own, others): (Vec<OutcomeId>, Vec<OutcomeId>) = branches
        .into_iter()
        .partition(|&it| is_own(it) || test.throws.is_some());
    let describe = |outcome: OutcomeId| {
        let way = about(outcome).siblings.way(outcome);
        conditions::describe(decompiler, about(outcome), way).map(|it| format!("When{it}"))
    };
    (
        own.into_iter().filter_map(describe).collect(),
        others
            .into_iter()
            .filter(|&it| is_duty(it))
            .filter_map(describe)
            .collect(),
    )
}

/// The calls of the set-up, the latest first.
fn earlier_calls(subject: &Subject, case: &Case) -> Vec<String> {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    let earlier = case.steps[..case.len() - 1]
        .iter()
        .rev()
        .map(|step| subject.catalog.invokable(step.call));
    for invokable in earlier.filter(|it| it.has_receiver && it.role != Role::Support) {
        *counts.entry(action_name(subject, invokable)).or_default() += 1;
    }
    counts.shift_remove(&prefix(subject, case));
    let clause = |(name, count)| match count {
        1 => format!("After{name}"),
        2 => format!("After{name}Twice"),
        _ => format!("After{name}{count}Times"),
    };
    counts.into_iter().map(clause).collect()
}

/// A value that has a name of its own.
fn special_value(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    Some(match *arg {
        Arg::Null => "Null".into(),
        Arg::Text(ref text) if text.is_empty() => "Empty".into(),
        Arg::Text(ref text) => spelled(text)
            .filter(|it| it.len() > 1 && !it.starts_with(|first: char| first.is_ascii_digit()))?,
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
            match value_words(subject, case, &Expected::Number(ty, bits))? {
                words if words.starts_with("Minus") => "Negative".into(),
                words => Some(words)
                    .filter(|it| !it.starts_with(|first: char| first.is_ascii_digit()))?,
            }
        }
        Arg::Result(step) => match case.invokable(&subject.catalog, step).action {
            Action::NewArray if case.steps[step].args.is_empty() => "Empty".into(),
            Action::Load(field) => words(&subject.program.field(field).name),
            _ => return None,
        },
    })
}

fn literal(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    match *arg {
        Arg::Text(ref text) => spelled(text),
        Arg::Number(Primitive::Char, unit) | Arg::Boxed(Primitive::Char, unit) => {
            spelled(&[unit as u16])
        }
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
            value_words(subject, case, &Expected::Number(ty, bits))
        }
        Arg::Null | Arg::Result(_) => None,
    }
}
