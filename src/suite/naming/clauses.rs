//! Things that are true of a test, as clauses that can tell its name from another's.

use engine::catalog::{Invokable, Reply, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::analysis::accessors::field_read_by;
use program::is_listed;

use super::branches::Branches;
use super::phrases::{action_name, prefix, type_words};
use super::values::{is_made_empty, value_clauses};
use crate::suite::{Candidate, Test, words};

/// A message gives no more words than this.
const MAX_MESSAGE_WORDS: usize = 8;

/// The most telling first, and how many of them may pass for the cause of the outcome. The others
/// only tell tests apart.
pub fn clauses(subject: &Subject, test: &Test, branches: Branches) -> (IndexSet<String>, usize) {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let last = case.len() - 1;
    let Branches {
        deciding: mut own,
        in_helpers,
        due,
    } = branches;
    let mut clauses: IndexSet<String> = goal_clauses(subject, &test.chosen).collect();
    let failures = failure_clauses(subject, case).collect_vec();
    // What a mock throws is the cause, whatever branch came last.
    own.retain(|_| failures.is_empty());
    clauses.extend(failures.into_iter().chain(own.iter().take(2).cloned()));
    let (of_last, of_others): (Vec<_>, Vec<_>) = value_clauses(subject, test)
        .into_iter()
        .partition(|it| it.0 == last);
    for (_, clause) in of_last {
        let subject = clause.split("Is").next().unwrap_or_default();
        if !clauses.iter().any(|it| it.starts_with(subject)) {
            clauses.insert(clause);
        }
    }
    let (of_mocks, of_objects): (Vec<_>, Vec<_>) = of_others
        .into_iter()
        .partition(|it| case.invokable(catalog, it.0).stubbing().is_some());
    clauses.extend(of_mocks.into_iter().map(|it| it.1));
    clauses.extend(
        test.message
            .as_deref()
            .and_then(message_clause)
            .filter(|_| clauses.is_empty()),
    );
    clauses.extend(of_objects.into_iter().map(|it| it.1));
    clauses.extend(
        in_helpers
            .iter()
            .find(|it| it.ends_with("IsNull") || it.ends_with("IsMissing"))
            .cloned(),
    );
    clauses.extend(file_clauses(subject, case));
    let is_untouched =
        last == 1 && case.steps[0].args.is_empty() && case.steps[last].args[..] == [Arg::Result(0)];
    let is_question = case
        .invokable(catalog, last)
        .method()
        .is_some_and(|it| field_read_by(subject.program, it).is_some());
    clauses.extend(
        (is_untouched && is_question && test.checks.iter().all(|it| it.view.via.is_empty()))
            .then(|| "ByDefault".into()),
    );
    let causes = clauses.len();
    clauses.extend(empty_clauses(subject, case));
    let mut earlier_calls = earlier_calls(subject, case).into_iter();
    clauses.extend(due.into_iter().take(2).chain(earlier_calls.next()));
    clauses.extend(in_helpers.into_iter().take(2));
    clauses.extend(answer_clauses(subject, case));
    clauses.extend(own.into_iter().chain(earlier_calls));
    clauses.extend(type_clauses(subject, case));
    clauses.extend(test.message.as_deref().and_then(message_clause));
    (clauses, causes)
}

/// The words of an exception's message, up to where it quotes a value.
fn message_clause(message: &str) -> Option<String> {
    let reason = message.rsplit(" because ").next()?;
    let reason = reason
        .split([',', ':', ';', '"', '(', '['])
        .next()?
        .split(". ")
        .next()?;
    let all = reason
        .trim_end_matches('.')
        .split_whitespace()
        .filter(|it| !is_listed("a an the A An The", it))
        .collect_vec();
    let is_plain = all
        .iter()
        .all(|it| it.chars().all(|it| it.is_alphabetic() || it == '.'));
    (is_plain && (2..=MAX_MESSAGE_WORDS).contains(&all.len()))
        .then(|| format!("Because{}", all.into_iter().map(words).join("")))
}

/// The collections that the last call gets with nothing in them.
fn empty_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let (catalog, last) = (&subject.catalog, case.len() - 1);
    let invokable = case.invokable(catalog, last);
    let clause = |(position, arg): (usize, &Arg)| {
        let made = arg
            .result()
            .filter(|&it| is_made_empty(subject, case, it))?;
        let is_filled = case.steps[..last].iter().any(|it| it.uses(made));
        let name = invokable
            .parameter(position)
            .name
            .as_deref()
            .filter(|_| !is_filled)?;
        Some(format!(
            "When{}IsEmpty",
            if name.len() > 2 {
                words(name)
            } else {
                "Argument".into()
            }
        ))
    };
    let args = case.steps[last]
        .args
        .iter()
        .enumerate()
        .skip(invokable.has_receiver.into());
    args.filter_map(clause).collect()
}

/// The arguments whose class is narrower than their parameter's.
fn type_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let (catalog, last) = (&subject.catalog, case.len() - 1);
    let invokable = case.invokable(catalog, last);
    let clause = |(position, arg): (usize, &Arg)| {
        let (ty, parameter) = (
            catalog.ty(case.result_type(catalog, arg.result()?)?),
            invokable.parameter(position),
        );
        let is_narrower = ty.class != catalog.ty(parameter.ty).class
            && ty
                .ty
                .class_name()
                .is_none_or(|it| !it.starts_with("java/util"));
        is_narrower.then(|| format!("With{}", type_words(&ty.ty)))
    };
    let args = case.steps[last]
        .args
        .iter()
        .enumerate()
        .skip(invokable.has_receiver.into());
    args.filter_map(clause).collect()
}

/// What the user asked this test to cover.
fn goal_clauses(subject: &Subject, chosen: &Candidate) -> impl Iterator<Item = String> {
    let goals =
        (subject.steering.goals.iter()).filter(|it| chosen.due_outcomes().contains(&it.outcome));
    let parts = goals.flat_map(|it| &it.words);
    parts.map(|part| format!("When{}", String::from_iter(part.iter().map(|it| words(it)))))
}

/// The calls of the set-up, the latest first.
fn earlier_calls(subject: &Subject, case: &Case) -> Vec<String> {
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    let steps = (0..case.len() - 1).rev();
    let is_told = |it: &Invokable| {
        let is_own = it
            .method()
            .is_some_and(|it| subject.program.declaring_class(it).is_on_class_path());
        it.role != Role::Support && action_name(subject, it) != "Constructor"
            || is_own && action_name(subject, it).starts_with("Set")
    };
    let earlier = steps.map(|at| case.invokable(&subject.catalog, at));
    for invokable in earlier.filter(|it| it.has_receiver && is_told(it)) {
        *counts.entry(action_name(subject, invokable)).or_default() += 1;
    }
    counts.shift_remove(&prefix(subject, case));
    let clause = |(name, count): (String, usize)| match count {
        1 if let Some(property) = name
            .strip_prefix("Set")
            .filter(|it| it.starts_with(char::is_uppercase)) =>
        {
            let own = action_name(subject, case.invokable(&subject.catalog, case.len() - 1));
            if own == name {
                format!("When{property}IsAlreadySet")
            } else {
                format!("With{property}")
            }
        }
        1 => format!("After{name}"),
        2 => format!("After{name}Twice"),
        _ => format!("After{name}{count}Times"),
    };
    counts.into_iter().map(clause).collect()
}

/// What mocks throw.
fn failure_clauses(subject: &Subject, case: &Case) -> impl Iterator<Item = String> {
    let stubbings = case
        .steps
        .iter()
        .rev()
        .filter_map(|it| subject.catalog.invokable(it.call).stubbing());
    let failing = stubbings.filter(|it| it.reply == Reply::Exception);
    let own = action_name(subject, case.invokable(&subject.catalog, case.len() - 1));
    failing.map(
        move |it| match words(&subject.program.method(it.method).name) {
            name if name == own => "WhenDelegateFails".into(),
            name => format!("When{name}Fails"),
        },
    )
}

/// What mocks have to hand out, the latest first.
fn answer_clauses(subject: &Subject, case: &Case) -> impl Iterator<Item = String> {
    case.steps.iter().rev().filter_map(|step| {
        let stubbing = subject.catalog.invokable(step.call).stubbing()?;
        let name = words(&subject.program.method(stubbing.method).name);
        match name.strip_prefix("Get").filter(|it| !it.is_empty()) {
            _ if stubbing.reply == Reply::Exception || step.args.last() == Some(&Arg::Null) => None,
            _ if step
                .args
                .last()?
                .result()
                .is_some_and(|it| is_made_empty(subject, case, it)) =>
            {
                None
            }
            Some(thing) => Some(format!("With{thing}")),
            None if name.starts_with("Find") => Some(format!("When{name}Succeeds")),
            None => None,
        }
    })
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
        .map(|it| format!("When{it}Exists"));
    clauses.collect_vec().into_iter().rev().collect()
}
