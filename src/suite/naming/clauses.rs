//! Things that are true of a test, as clauses that can tell its name from another's.

use std::cmp::Reverse;

use engine::catalog::files::FileKind;
use engine::catalog::{Action, Invokable, Reply, Role};
use engine::goals::OutcomeKind;
use engine::harness::Subject;
use engine::harness::case::{Arg, Case};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::analysis::accessors::field_read_by;
use program::is_listed;
use sjvm::OutcomeId;
use solver::Primitive;

use super::conditions;
use super::phrases::{
    action_name, marked, prefix, primitive_words, spelled, spelled_out, type_words,
};
use crate::java::Decompiler;
use crate::suite::shrink::name_at;
use crate::suite::{Candidate, Test, words};

/// A message gives no more words than this.
const MAX_MESSAGE_WORDS: usize = 8;

/// The most telling first, and how many of them may pass for the cause of the outcome. The others
/// only tell tests apart.
pub fn clauses(
    subject: &Subject,
    decompiler: &Decompiler,
    test: &Test,
) -> (IndexSet<String>, usize) {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let last = case.len() - 1;
    let (mut own, in_helpers) = branch_clauses(subject, decompiler, test);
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
    clauses.extend(file_clauses(subject, case));
    let is_untouched =
        last == 1 && case.steps[0].args.is_empty() && case.steps[last].args[..] == [Arg::Result(0)];
    let is_question = case
        .invokable(catalog, last)
        .method()
        .is_some_and(|it| field_read_by(subject.program, it).is_some());
    clauses.extend((is_untouched && is_question).then(|| "ByDefault".into()));
    let causes = clauses.len();
    let mut earlier_calls = earlier_calls(subject, case).into_iter();
    clauses.extend(earlier_calls.next());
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
        let name = parameter
            .name
            .as_deref()
            .filter(|it| it.len() > 2)
            .map_or("Argument".into(), words);
        is_narrower.then(|| format!("When{name}Is{}", type_words(&ty.ty)))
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
        let is_before = |&it: &OutcomeId| {
            test.throw_site
                .is_some_and(|(method, insn)| about(it).method == method && about(it).insn < insn)
        };
        let cause = branches
            .into_iter()
            .filter(is_before)
            .max_by_key(|&it| about(it).insn);
        branches = Vec::from_iter(cause);
    }
    branches.sort_by_key(|it| (!is_duty(it), Reverse(about(*it).insn)));
    // Of the others, only the last has decided how the call ends.
    let deciding = branches
        .iter()
        .copied()
        .filter(is_own)
        .max_by_key(|&it| about(it).insn);
    branches.retain(|&it| Some(it) == deciding || is_duty(&it));
    let parameters = &case.invokable(&subject.catalog, case.len() - 1).parameters;
    let known = Vec::from_iter(parameters.iter().filter_map(|it| it.name.clone()));
    let describe = |outcome: OutcomeId| {
        let way = about(outcome).siblings.way(outcome);
        conditions::describe(subject.program, decompiler, about(outcome), way, &known)
            .map(|it| format!("When{it}"))
    };
    // Whether something is logged decides nothing, unless the test has set that.
    let sets_level = case
        .steps
        .iter()
        .filter_map(|it| subject.catalog.invokable(it.call).stubbing())
        .any(|it| subject.program.method(it.method).name.ends_with("Enabled"));
    let is_level = |it: &String| !sets_level && it.ends_with("Enabled") && it.contains("Log");
    let describe_all = |all: Vec<_>| {
        all.into_iter()
            .filter_map(describe)
            .filter(|it| !is_level(it))
            .collect()
    };
    let (own, others) = branches.into_iter().partition(is_own);
    (describe_all(own), describe_all(others))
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
            format!(
                "When{property}Is{}Set",
                if own == name { "Already" } else { "" }
            )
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
            Some(thing) => Some(format!(
                "When{thing}{}Present",
                if thing.ends_with('s') && !thing.ends_with("ss") {
                    "Are"
                } else {
                    "Is"
                }
            )),
            None if name.starts_with("Find") => Some(format!("When{name}Succeeds")),
            None => None,
        }
    })
}

/// The values that decide, each with its step, the latest first.
fn value_clauses(subject: &Subject, test: &Test) -> Vec<(usize, String)> {
    let (catalog, chosen, case) = (&subject.catalog, &test.chosen, &test.chosen.case);
    let own = action_name(subject, case.invokable(catalog, case.len() - 1));
    let clause = |step: usize, position: usize| {
        let (invokable, arg) = (
            case.invokable(catalog, step),
            &case.steps[step].args[position],
        );
        let is_passed =
            position >= usize::from(invokable.has_receiver) && !invokable.is_key(position);
        let ty = invokable.parameter(position).ty;
        // Any other constant had to give way to the first, if that could do.
        let is_decisive = match arg.result() {
            Some(it) => {
                case.invokable(catalog, it).action == Action::NewArray
                    || catalog.ty(ty).producers.first() != Some(&case.steps[it].call)
            }
            None => chosen.decisive.contains(&(step, position)),
        };
        // Any file would do in a constructor that only has to succeed.
        let is_told = arg.result().is_none() || invokable.has_receiver || step + 1 == case.len();
        (is_passed && is_decisive && is_told && invokable.file().is_none()).then_some(())?;
        let key = case.steps[step].args[..position]
            .iter()
            .find_map(|it| match it {
                Arg::Text(key) if invokable.stubbing().is_some() => {
                    Some(words(&String::from_utf16_lossy(key)))
                }
                _ => None,
            });
        let method = invokable
            .stubbing()
            .map(|it| &subject.program.method(it.method).name);
        let asks = method.is_some_and(|it| !it.starts_with("get"));
        // One that the test has chosen says nothing.
        let is_own_key = case.steps[step].args[..position].iter().any(|key| {
            matches!(key, Arg::Text(_)) && case.args().filter(|it| *it == key).count() > 1
        });
        let key = key.filter(|it| !asks && !is_own_key && (3..=24).contains(&it.len()));
        let name = name_at(subject, case, step, position).filter(|it| it.len() > 1);
        let name = key
            .or(name.map(|it| spelled_out(&it, &catalog.ty(ty).ty)))
            .unwrap_or(if invokable.parameters_after_receiver().len() == 1 {
                "Input".into()
            } else {
                type_words(&catalog.ty(ty).ty)
            });
        let is_alone = chosen.decisive.iter().filter(|it| it.0 == step).count() == 1;
        let is_refused =
            test.throws.is_some() && is_alone && matches!(arg, Arg::Text(it) if it.len() > 1);
        let value = special_value(subject, case, arg)
            .filter(|it| !(name.ends_with(it) || (is_refused && it.len() > 12)));
        if let (None, Arg::Text(text)) = (&value, arg)
            && let Some(mark) = marked(text).filter(|_| !asks)
        {
            return Some(format!("When{name}{mark}"));
        }
        let value = value.or(is_refused.then(|| "Invalid".into()))?;
        let asks = asks
            || (case.steps.iter()).any(|it| {
                it.uses(step)
                    && catalog
                        .invokable(it.call)
                        .stubbing()
                        .is_some_and(|it| it.reply == Reply::Sequence)
            });
        let state = name
            .strip_prefix("Is")
            .filter(|it| it.starts_with(char::is_uppercase));
        Some(match (state, &*value) {
            _ if invokable.action == Action::NewArray && !asks => format!("When{name}Is{value}"),
            _ if name == own && asks => format!("WhenDelegateReturns{value}"),
            (None, "True" | "False") if asks && let Some(rest) = name.strip_prefix("Contains") => {
                format!(
                    "When{rest}Is{}",
                    if value == "True" {
                        "Present"
                    } else {
                        "Missing"
                    }
                )
            }
            (Some(state), "True" | "False")
                if let Some(said) = conditions::of_part(state, value == "True") =>
            {
                format!("When{said}")
            }
            (Some(state), "True") => format!("When{state}"),
            (Some(state), "False") => format!("WhenNot{state}"),
            _ if asks => format!("When{name}Returns{value}"),
            _ => format!("When{name}Is{value}"),
        })
    };
    let places = (0..case.len())
        .rev()
        .flat_map(|step| (0..case.steps[step].args.len()).map(move |it| (step, it)));
    places
        .filter_map(|(step, position)| Some((step, clause(step, position)?)))
        .collect()
}

/// A value that has a name of its own.
fn special_value(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    let is_word = |it: &String| !it.starts_with(|first: char| first.is_ascii_digit());
    match *arg {
        Arg::Null => Some("Null".into()),
        Arg::Text(ref text) if text.is_empty() => Some("Empty".into()),
        Arg::Text(ref text) if *text == [b' '.into()].into() => Some("Blank".into()),
        Arg::Text(ref text) => {
            let plain = String::from_utf16_lossy(text);
            let is_words = plain.len() <= 24
                && plain
                    .chars()
                    .all(|it| it.is_ascii_alphabetic() || "_-".contains(it));
            let spelling = spelled(text).or(is_words.then(|| words(&plain)));
            spelling.filter(|it| it.len() > 1 && is_word(it) && !it.to_lowercase().contains("aa"))
        }
        Arg::Number(Primitive::Char, unit) | Arg::Boxed(Primitive::Char, unit) => {
            spelled(&[unit as u16]).filter(|it| it.len() > 1)
        }
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => primitive_words(ty, bits),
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
        .map(|it| format!("When{it}Exists"));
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
