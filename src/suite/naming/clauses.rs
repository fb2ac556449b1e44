//! Things that are true of a test, as clauses that can tell its name from another's.

use engine::catalog::{Action, Invokable, Parameter, Probe, Reply, Role};
use engine::harness::Subject;
use engine::harness::case::{Arg, Case, Step};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::analysis::accessors::field_read_by;
use program::is_listed;

use super::branches::Branches;
use super::phrases::{action_name, last_action, prefix, type_words};
use super::values::value_clauses;
use crate::suite::{Candidate, Expected, Test, split, words};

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
    if is_true_equals(subject, test) {
        clauses.insert("WhenAllFieldsMatch".into());
    }
    let failures = failure_clauses(subject, test);
    // What a mock throws is the cause, whatever branch came last.
    own.retain(|_| failures.is_empty());
    // An ordinary value is refused for a reason that lies elsewhere.
    let reason = test.message.as_deref().and_then(message_clause);
    if let [cause] = &mut own[..]
        && let Some(reason) = reason.clone()
        && (cause.ends_with("IsNotNegative") || cause.ends_with("IsPositive"))
    {
        *cause = reason;
    }
    let is_interrupted =
        (0..last).any(|it| case.invokable(catalog, it).action == Action::Interrupt);
    clauses.extend(
        failures
            .into_iter()
            .chain(is_interrupted.then(|| "WhenInterrupted".into())),
    );
    clauses.extend(own.iter().take(2).cloned());
    let (of_last, of_others): (Vec<_>, Vec<_>) = value_clauses(subject, test)
        .into_iter()
        .partition(|it| it.0 == last);
    for (_, clause) in of_last {
        let subject = clause.split("Is").next().unwrap_or_default();
        let value = clause.rsplit("Is").next().unwrap_or_default();
        // The value may lie on another bound than the last that was checked.
        let is_other_bound = |it: &String| {
            ["IsAtMost", "IsAtLeast"]
                .iter()
                .any(|bound| it.contains(bound))
                && !it.ends_with(value)
        };
        match clauses.iter().position(|it| it.starts_with(subject)) {
            Some(at) if is_other_bound(&clauses[at]) => _ = clauses.insert_before(at, clause),
            Some(_) => {}
            None => _ = clauses.insert(clause),
        }
    }
    let (of_mocks, of_objects): (Vec<_>, Vec<_>) = of_others
        .into_iter()
        .partition(|it| case.invokable(catalog, it.0).stubbing().is_some());
    clauses.extend(of_mocks.into_iter().map(|it| it.1));
    clauses.extend(reason.clone().filter(|_| clauses.is_empty()));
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
    // What the test stubs is in plain sight, while a helper's branch may be taken by default.
    let mut answers = answer_clauses(subject, case);
    clauses.extend(
        answers
            .next()
            .into_iter()
            .chain(due.into_iter().take(2))
            .chain(earlier_calls.next()),
    );
    clauses.extend(in_helpers.into_iter().take(2).chain(answers));
    clauses.extend(own.into_iter().chain(earlier_calls));
    clauses.extend(type_clauses(subject, case));
    clauses.extend(reason);
    clauses.extend(part_clauses(subject, case));
    (clauses, causes)
}

/// Whether two objects that the test has made apart turn out to be equal.
fn is_true_equals(subject: &Subject, test: &Test) -> bool {
    let case = &test.chosen.case;
    let made = |it: usize| case.steps[it].call;
    last_action(subject, case) == "Equals"
        && matches!(case.steps[case.len() - 1].args[..], [Arg::Result(a), Arg::Result(b)] if a != b && made(a) == made(b))
        && matches!(test.checks.first(), Some(it) if it.view.via.is_empty() && !it.expected.is_blank())
}

/// The first words of an exception's message, without the values among them.
fn message_clause(message: &str) -> Option<String> {
    let message = message.replace("an't", "annot").replace("n't", " not");
    let reason = message.rsplit(" because ").next()?;
    let reason = reason
        .split([',', ':', ';', '('])
        .next()?
        .split(". ")
        .next()?;
    // The others are values, and so a text that has one at its end is cut short.
    let is_word = |it: &&str| it.replacen('.', "", 1).chars().all(char::is_alphabetic);
    let all = reason.trim_end_matches('.').split_whitespace();
    let is_whole = all.clone().next_back().is_some_and(|it| is_word(&it));
    let all = all
        .filter(is_word)
        .filter(|it| !is_listed("a an the A An The", it))
        .collect_vec();
    (is_whole && (2..=MAX_MESSAGE_WORDS).contains(&all.len()))
        .then(|| format!("Because{}", all.into_iter().map(words).join("")))
}

/// The objects that the last call is passed, each with its parameter.
fn passed<'a>(
    subject: &'a Subject,
    case: &'a Case,
) -> impl Iterator<Item = (&'a Parameter, usize)> {
    let invokable = case.invokable(&subject.catalog, case.len() - 1);
    let args = case.steps[case.len() - 1].args.iter().enumerate();
    args.skip(invokable.has_receiver.into())
        .filter_map(|(position, arg)| Some((invokable.parameter(position), arg.result()?)))
}

/// The collections that the last call gets with nothing in them.
fn empty_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let clause = |(parameter, made): (&Parameter, usize)| {
        let is_filled = case.steps[..case.len() - 1].iter().any(|it| it.uses(made));
        (case.is_made_empty(subject.program, &subject.catalog, made) && !is_filled).then_some(())?;
        let name = parameter.name.as_deref()?;
        let name = if name.len() > 2 { name } else { "argument" };
        Some(format!("When{}IsEmpty", words(name)))
    };
    passed(subject, case).filter_map(clause).collect()
}

/// The arguments whose class is narrower than their parameter's.
fn type_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let catalog = &subject.catalog;
    let clause = |(parameter, made): (&Parameter, usize)| {
        let ty = catalog.ty(case.result_type(catalog, made)?);
        let is_narrower = ty.class != catalog.ty(parameter.ty).class
            && (ty.ty.class_name()).is_none_or(|it| !it.starts_with("java/util"));
        is_narrower.then(|| format!("With{}", type_words(&ty.ty)))
    };
    passed(subject, case).filter_map(clause).collect()
}

/// Whatever else the test makes or stubs, for tests that nothing better tells apart.
fn part_clauses(subject: &Subject, case: &Case) -> Vec<String> {
    let (program, catalog) = (subject.program, &subject.catalog);
    let clause = |step: usize| {
        let invokable = case.invokable(catalog, step);
        if let Some(stubbing) = invokable.stubbing() {
            let name = words(&program.method(stubbing.method).name);
            let thing: String = split(&name).skip(1).collect();
            return (!thing.is_empty() && !name.starts_with("Is")).then(|| format!("With{thing}"));
        }
        if invokable.has_receiver {
            return Some(format!("After{}", action_name(subject, invokable)));
        }
        let ty = catalog.ty(invokable.result?);
        (program.class(ty.class).is_on_class_path() && !ty.is_scope && ty.class != catalog.subject)
            .then_some(())?;
        let factory = invokable
            .method()
            .filter(|&it| program.method(it).flags.is_static());
        let how = factory.map_or(String::new(), |it| words(&program.method(it).name));
        Some(format!("With{how}{}", type_words(&ty.ty)))
    };
    let is_instance = |it: &&Invokable| {
        !it.has_receiver
            && it
                .result
                .is_some_and(|it| catalog.ty(it).class == catalog.subject)
    };
    let set_up = (0..case.len() - 1)
        .map(|it| case.invokable(catalog, it))
        .collect_vec();
    let given = set_up
        .iter()
        .copied()
        .filter(is_instance)
        .flat_map(|it| &it.parameters);
    let given = given.filter_map(|it| {
        Some(format!(
            "With{}",
            words(it.name.as_ref().filter(|it| it.len() > 2)?)
        ))
    });
    given
        .chain((0..case.len() - 1).rev().filter_map(clause))
        .collect()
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
            let own = last_action(subject, case);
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

/// What mocks throw: first what comes out of the call, and then the latest.
fn failure_clauses(subject: &Subject, test: &Test) -> Vec<String> {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let own = last_action(subject, case);
    let comes_out = |step: &Step| {
        let mut thrown = test
            .checks
            .iter()
            .filter(|it| it.view.probe() == Some(Probe::Thrown));
        thrown.any(|it| matches!(it.expected, Expected::Same(it) if step.uses(it)))
    };
    let clause = |step: &Step| {
        let invokable = catalog.invokable(step.call);
        let stubbing = invokable
            .stubbing()
            .filter(|it| it.reply == Reply::Exception)?;
        let mock = type_words(&catalog.ty(invokable.receiver()?).ty);
        Some(match words(&subject.program.method(stubbing.method).name) {
            name if name == own => "WhenDelegateFails".into(),
            // Many things can be closed.
            name if name == "Close" && !mock.starts_with("Mocked") => {
                format!("WhenClosing{mock}Fails")
            }
            name => format!("When{name}Fails"),
        })
    };
    let steps = case.steps.iter().rev().sorted_by_key(|it| !comes_out(it));
    steps.filter_map(clause).collect()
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
                .is_some_and(|it| case.is_made_empty(subject.program, &subject.catalog, it)) =>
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
