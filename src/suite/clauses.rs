//! Things that are true of a test, as clauses that can tell its name from another's.

use std::cmp::Reverse;
use std::iter::zip;

use engine::catalog::files::FileKind;
use engine::catalog::{Action, Parameter, Reply, Role};
use engine::goals::OutcomeKind;
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use sjvm::OutcomeId;
use solver::Primitive;

use super::phrases::{action_name, prefix, primitive_words, spelled, type_words, words};
use super::{Candidate, Test, conditions};
use crate::java::Decompiler;

/// The most telling first.
pub fn clauses(subject: &Subject, decompiler: &Decompiler, test: &Test) -> IndexSet<String> {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let last = &case.steps[case.len() - 1];
    let invokable = catalog.invokable(last.call);
    let (own, in_helpers) = branch_clauses(subject, decompiler, test);
    let mut clauses: IndexSet<String> = goal_clauses(subject, &test.chosen).collect();
    clauses.extend(own.iter().take(2).cloned());
    let arguments = zip(&last.args, &invokable.parameters).skip(invokable.has_receiver.into());
    let type_of = |it: &Parameter| type_words(&catalog.ty(it.ty).ty);
    for (arg, parameter) in arguments.clone().filter(|_| invokable.method().is_some()) {
        let name = parameter.name.as_deref().map_or(type_of(parameter), words);
        let start = format!("When{name}");
        if !clauses.iter().any(|it| it.starts_with(&start)) {
            clauses.extend(special_value(subject, case, arg).map(|it| format!("{start}Is{it}")));
        }
    }
    clauses.extend(stubbing_clauses(subject, case));
    clauses.extend(file_clauses(subject, case));
    let mut earlier_calls = earlier_calls(subject, case).into_iter();
    clauses.extend(earlier_calls.next());
    let types = arguments.map(|it| type_of(it.1)).unique().collect_vec();
    clauses.extend((!types.is_empty()).then(|| format!("With{}", types.concat())));
    clauses.extend(in_helpers.into_iter().take(2));
    clauses.extend(own.into_iter().chain(earlier_calls));
    for step in case.steps.iter().rev() {
        let values = step.args.iter().filter_map(literal).collect_vec();
        if (1..=3).contains(&values.len()) {
            clauses.insert(format!("With{}", values.join("And")));
        }
    }
    clauses
}

/// What the user asked this test to cover.
fn goal_clauses(subject: &Subject, chosen: &Candidate) -> impl Iterator<Item = String> {
    let goals =
        (subject.steering.goals.iter()).filter(|it| chosen.due_outcomes().contains(&it.outcome));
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
    let chosen @ Candidate { case, merits, .. } = &test.chosen;
    let about = |outcome: OutcomeId| &subject.goals.outcomes[outcome];
    let name = |method| &subject.program.method(method).name;
    let called = (case.invokable(&subject.catalog, case.len() - 1).method()).map(name);
    // The cause of a throw counts as the method's own, wherever it lies.
    let is_own = |it: &OutcomeId| Some(name(about(*it).method)) == called || test.throws.is_some();
    let is_duty = |it: &OutcomeId| chosen.due_outcomes().contains(it);
    let reached: IndexSet<OutcomeId> = merits.iter().filter_map(|it| it.outcome()).collect();
    // In a loop a branch goes both ways, and says nothing about the input.
    let is_one_sided =
        |way: OutcomeId| (about(way).siblings.iter()).all(|it| it == way || !reached.contains(&it));
    let mut branches = Vec::from_iter(reached.iter().copied());
    branches.retain(|&it| about(it).kind == OutcomeKind::Branch && is_one_sided(it));
    if test.throws.is_some() {
        // The last branch before the throw is its cause.
        branches = Vec::from_iter(branches.pop());
    }
    branches.sort_by_key(|it| (!is_duty(it), Reverse(about(*it).insn)));
    branches.retain(|it| is_own(it) || is_duty(it));
    let describe = |outcome: OutcomeId| {
        let way = about(outcome).siblings.way(outcome);
        conditions::describe(decompiler, about(outcome), way).map(|it| format!("When{it}"))
    };
    let describe_all = |all: Vec<_>| all.into_iter().filter_map(describe).collect();
    let (own, others) = branches.into_iter().partition(is_own);
    (describe_all(own), describe_all(others))
}

/// The calls of the set-up, the latest first.
fn earlier_calls(subject: &Subject, case: &Case) -> Vec<String> {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    let steps = (0..case.len() - 1).rev();
    let earlier = steps.map(|at| case.invokable(&subject.catalog, at));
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

/// What the mocks answer, the latest first.
fn stubbing_clauses(subject: &Subject, case: &Case) -> impl Iterator<Item = String> {
    case.steps.iter().rev().filter_map(|step| {
        let stubbing = subject.catalog.invokable(step.call).stubbing()?;
        let name = words(&subject.program.method(stubbing.method).name);
        let value = || special_value(subject, case, step.args.last()?);
        match (stubbing.reply, name.strip_prefix("Get")) {
            (Reply::Exception, _) => Some(format!("When{name}Throws")),
            (Reply::Sequence, _) => None,
            (_, Some(thing)) => {
                Some(value().map_or(format!("With{thing}"), |it| format!("When{thing}Is{it}")))
            }
            (_, None) => Some(format!("When{name}Returns{}", value()?)),
        }
    })
}

/// A value that has a name of its own.
fn special_value(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    let is_word = |it: &String| !it.starts_with(|first: char| first.is_ascii_digit());
    match *arg {
        Arg::Null => Some("Null".into()),
        Arg::Text(ref text) if text.is_empty() => Some("Empty".into()),
        Arg::Text(ref text) => spelled(text).filter(|it| it.len() > 1 && is_word(it)),
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => match primitive_words(ty, bits)? {
            words if words.starts_with("Minus") => Some("Negative".into()),
            words => Some(words).filter(is_word),
        },
        Arg::Result(step) => match case.invokable(&subject.catalog, step).action {
            Action::NewArray if case.steps[step].args.is_empty() => Some("Empty".into()),
            Action::Load(field) => Some(words(&subject.program.field(field).name)),
            Action::File(file) => file_words(subject, case, step, file.kind).map(String::from),
            _ => None,
        },
    }
}

/// The files that are set up for the code to find, the latest first.
fn file_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let catalog = &subject.catalog;
    let set_up = case
        .file_steps(catalog)
        .filter(|&it| case.result_type(catalog, it).is_none());
    let names =
        set_up.filter_map(|it| Some(words(case.file_name(catalog, it)?.rsplit('/').next()?)));
    let clauses = names
        .filter(|it| it.len() > 2)
        .map(|it| format!("With{it}"));
    clauses.collect_vec().into_iter().rev().collect()
}

/// What lies at a path, unless an earlier step may have changed that.
fn file_words(subject: &Subject, case: &Case, step: usize, kind: FileKind) -> Option<&'static str> {
    let (catalog, earlier) = (&subject.catalog, &case.steps[..case.len() - 1]);
    let is_used = |at| earlier.iter().any(|it| it.uses(at));
    let name = case.file_name(catalog, step).unwrap_or_default();
    let is_inside = |at| {
        at != step
            && case
                .file_name(catalog, at)
                .is_some_and(|it| it.starts_with(&name))
    };
    (!case.file_steps(catalog).any(is_used)).then_some(())?;
    let is_alone = !case.file_steps(catalog).any(is_inside);
    match (kind, case.steps[step].args.get(1)) {
        (FileKind::Missing, _) => is_alone.then_some("Missing"),
        (FileKind::Root | FileKind::Folder, _) => {
            Some(if is_alone { "EmptyFolder" } else { "Folder" })
        }
        (_, Some(Arg::Text(text))) if text.is_empty() => Some("EmptyFile"),
        _ => Some("File"),
    }
}

fn literal(arg: &Arg) -> Option<String> {
    match *arg {
        Arg::Text(ref text) => spelled(text),
        Arg::Number(Primitive::Char, unit) | Arg::Boxed(Primitive::Char, unit) => {
            spelled(&[unit as u16])
        }
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => primitive_words(ty, bits),
        Arg::Null | Arg::Result(_) => None,
    }
}
