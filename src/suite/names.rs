//! Names each test after what it shows, and puts the tests in the order of the class's methods.

use indexmap::{IndexMap, IndexSet};
use solver::Primitive;

use super::{Expected, Test, conditions};
use crate::analysis::catalog::{Action, Invokable};
use crate::explore::Subject;
use crate::explore::case::{Arg, Case};
use crate::explore::depth::values::to_float;
use crate::program::{Kind, Type};

const MAX_CLAUSES: usize = 3;
const MAX_LENGTH: usize = 72;

pub fn capitalise(name: &str) -> String {
    let mut chars = name.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(chars)
        .collect()
}

/// A name as capitalised words, with only what is safe in any identifier.
pub fn words(name: &str) -> String {
    let is_constant = !name.chars().any(char::is_lowercase);
    let parts = name.split(|char: char| !char.is_alphanumeric());
    parts
        .map(|part| {
            capitalise(&if is_constant {
                part.to_lowercase()
            } else {
                part.into()
            })
        })
        .collect()
}

pub fn assign_names(subject: &Subject, tests: &mut [Test]) {
    let catalog = &subject.catalog;
    tests.sort_by_cached_key(|test| {
        let case = &test.chosen.case;
        let last = catalog.invokable(case.steps[case.len() - 1].call);
        let method = last.method().map(|method| subject.program.method(method));
        let owner = method.map(|method| subject.program.class(method.class));
        // Overloads stay together, where the first of them is declared.
        let place = method.zip(owner).and_then(|(method, owner)| {
            subject
                .program
                .methods_of(owner.id)
                .position(|it| it.name == method.name)
        });
        let lines = test
            .chosen
            .duties
            .iter()
            .filter_map(|duty| duty.outcome())
            .min();
        (
            prefix(subject, case),
            owner.map(|it| (it.id != catalog.subject, &it.name)),
            place,
            test.throws.is_some(),
            lines,
        )
    });
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for (at, test) in tests.iter().enumerate() {
        groups.entry(stem(subject, test)).or_default().push(at);
    }
    let mut taken = IndexSet::new();
    for (stem, members) in groups {
        let clauses: Vec<IndexSet<String>> = members
            .iter()
            .map(|&at| clauses(subject, &tests[at]))
            .collect();
        for (position, &at) in members.iter().enumerate() {
            let rivals = clauses
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != position)
                .map(|(_, it)| it);
            let explains = tests[at].throws.is_some()
                || stem.ends_with("True")
                || stem.ends_with("False")
                || stem.ends_with("Null");
            let explains = explains
                && clauses[position]
                    .first()
                    .is_some_and(|it| it.starts_with("When"));
            let name = distinguish(&stem, &clauses[position], rivals.collect(), explains);
            let numbered = (1..).map(|number| {
                if number == 1 {
                    name.clone()
                } else {
                    format!("{name}Case{number}")
                }
            });
            tests[at].name = numbered
                .into_iter()
                .find(|name| taken.insert(name.clone()))
                .unwrap_or(name);
        }
    }
}

/// Adds clauses until no rival has them all.
fn distinguish(
    stem: &str,
    clauses: &IndexSet<String>,
    mut rivals: Vec<&IndexSet<String>>,
    explains: bool,
) -> String {
    let mut chosen: Vec<&str> = Vec::new();
    for clause in clauses {
        let tells_apart = rivals.iter().any(|rival| !rival.contains(clause));
        let length = stem.len() + clause.len() + chosen.iter().map(|it| it.len()).sum::<usize>();
        if (tells_apart || (explains && chosen.is_empty()))
            && chosen.len() < MAX_CLAUSES
            && length <= MAX_LENGTH
        {
            rivals.retain(|rival| rival.contains(clause));
            chosen.push(clause);
        }
    }
    chosen.sort_by_key(|clause| {
        ["With", "When", "After"]
            .iter()
            .position(|it| clause.starts_with(it))
    });
    let mut name = stem.to_string();
    for (at, clause) in chosen.iter().enumerate() {
        let continued = ["With", "When"].iter().find_map(|it| {
            clause
                .strip_prefix(it)
                .filter(|_| at > 0 && chosen[at - 1].starts_with(it))
        });
        name += &continued.map_or_else(|| clause.to_string(), |rest| format!("And{rest}"));
    }
    if crate::analysis::access::is_identifier(&name) {
        name
    } else {
        format!("{name}Works")
    }
}

fn action_name(subject: &Subject, invokable: &Invokable) -> String {
    let program = subject.program;
    match invokable.action {
        Action::Call { method, .. } if program.method(method).is_constructor() => {
            "Constructor".into()
        }
        Action::Call { method, .. } => words(&program.method(method).name),
        Action::Load(field) | Action::Store(field) => words(&program.field(field).name),
        Action::NewArray | Action::ClassLiteral(_) | Action::Stub(_) => "Constructor".into(),
    }
}

/// Where the last call's receiver comes from, unless it is the class under test itself.
fn prefix(subject: &Subject, case: &Case) -> String {
    let catalog = &subject.catalog;
    let last = &case.steps[case.len() - 1];
    let owner = match catalog.invokable(last.call).action {
        Action::Call { owner, .. } if owner != catalog.subject => owner,
        _ => return String::new(),
    };
    match last
        .receiver(catalog)
        .map(|step| catalog.invokable(case.steps[step].call))
    {
        Some(source) if source.has_receiver && !catalog.nest.contains(&owner) => {
            action_name(subject, source)
        }
        _ if last
            .receiver(catalog)
            .and_then(|it| case.result_type(catalog, it))
            .is_some_and(|it| catalog.ty(it).class == catalog.subject) =>
        {
            String::new()
        }
        _ => words(subject.program.class(owner).simple_name()),
    }
}

fn stem(subject: &Subject, test: &Test) -> String {
    let case = &test.chosen.case;
    let last = case.len() - 1;
    let invokable = subject.catalog.invokable(case.steps[last].call);
    let action = prefix(subject, case) + &action_name(subject, invokable);
    let direct = test
        .checks
        .iter()
        .find(|check| check.step == last && check.via.is_none());
    let getter = |is_of_result: bool| {
        let via = test
            .checks
            .iter()
            .filter(|it| (it.step == last) == is_of_result)
            .find_map(|it| it.via.as_ref())?;
        Some(words(&via.name).trim_start_matches("Get").to_string())
            .filter(|it| !it.is_empty() && it != "ToString")
    };
    let result_type = invokable
        .result
        .map(|ty| type_words(&subject.catalog.ty(ty).ty));
    let outcome = match (direct.map(|check| &check.expected), result_type) {
        _ if test.throws.is_some() => "Throws".into(),
        (Some(expected), Some(ty)) => format!(
            "Returns{}",
            value_words(subject, case, expected).unwrap_or(ty)
        ),
        (None, Some(_)) if action.ends_with("Constructor") => {
            getter(true).map_or("Succeeds".into(), |it| match it.strip_prefix("Is") {
                Some(state) => format!("Starts{state}"),
                None => format!("Sets{it}"),
            })
        }
        (None, Some(ty)) => format!("Returns{ty}"),
        (_, None) if test.checks.is_empty() => "Succeeds".into(),
        (_, None) => {
            let state = getter(false).filter(|it| !it.starts_with("Is") && !it.starts_with("Has"));
            format!(
                "{}{}",
                if test.changes_state {
                    "Changes"
                } else {
                    "Keeps"
                },
                state.unwrap_or("State".into())
            )
        }
    };
    let mut chars = action.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_lowercase)
        .chain(chars)
        .collect::<String>()
        + &outcome
}

fn type_words(ty: &Type) -> String {
    match ty {
        Type::Primitive(primitive) => capitalise(crate::program::keyword(*primitive)),
        Type::Array(element) => type_words(element) + "Array",
        other => words(
            other
                .class_name()
                .and_then(|name| name.rsplit(['/', '$']).next())
                .unwrap_or("Object"),
        ),
    }
}

fn value_words(subject: &Subject, case: &Case, expected: &Expected) -> Option<String> {
    Some(match *expected {
        Expected::Null => "Null".into(),
        Expected::Number(Primitive::Boolean, bits) | Expected::Boxed(Primitive::Boolean, bits) => {
            if bits == 0 { "False" } else { "True" }.into()
        }
        Expected::Number(Primitive::Char, _) | Expected::Boxed(Primitive::Char, _) => return None,
        Expected::Number(ty, bits) | Expected::Boxed(ty, bits) => special_float(ty, bits)
            .map(String::from)
            .or_else(|| conditions::number(Kind::of_sort(ty.sort()), bits))?,
        Expected::Text(ref text) if text.is_empty() => "EmptyString".into(),
        Expected::Text(ref text) => {
            let text = String::from_utf16(text)
                .ok()
                .filter(|it| (3..=16).contains(&it.len()))?;
            text.chars()
                .all(|it| it.is_ascii_alphabetic() || it == ' ')
                .then(|| words(&text))?
        }
        Expected::Array(ref elements) | Expected::List(ref elements) if elements.is_empty() => {
            "Empty".into()
        }
        Expected::Same(step)
            if case.steps[case.len() - 1].receiver(&subject.catalog) == Some(step) =>
        {
            "Itself".into()
        }
        Expected::Same(step) if case.steps[case.len() - 1].uses(step) => "ItsArgument".into(),
        Expected::Constant(field) => words(&subject.program.field(field).name),
        _ => return None,
    })
}

fn special_float(ty: Primitive, bits: u64) -> Option<&'static str> {
    let value = ty.sort().is_float().then(|| to_float(ty, bits))?;
    if value.is_nan() {
        Some("NaN")
    } else {
        value.is_infinite().then_some("Infinite")
    }
}

/// Things that are true of a test, the most telling first.
fn clauses(subject: &Subject, test: &Test) -> IndexSet<String> {
    let (catalog, case) = (&subject.catalog, &test.chosen.case);
    let last = &case.steps[case.len() - 1];
    let invokable = catalog.invokable(last.call);
    let called = invokable
        .method()
        .map(|method| &subject.program.method(method).name);
    let mut branches: Vec<u32> = test
        .chosen
        .merits
        .iter()
        .filter_map(|merit| merit.outcome())
        .collect();
    branches.dedup();
    branches.sort_by_key(|&outcome| {
        let about = &subject.goals.outcomes[outcome as usize];
        let is_duty = test
            .chosen
            .duties
            .iter()
            .any(|duty| duty.outcome() == Some(outcome));
        (
            !is_duty,
            Some(&subject.program.method(about.method).name) != called,
            std::cmp::Reverse(about.insn),
        )
    });
    // In a loop a branch goes both ways, and says nothing about the input.
    let is_one_sided = |outcome: &u32| {
        let siblings = subject.goals.outcomes[*outcome as usize].siblings.clone();
        !test
            .chosen
            .merits
            .iter()
            .filter_map(|it| it.outcome())
            .any(|it| it != *outcome && siblings.contains(&it))
    };
    // What a helper compares tells a reader little, unless it is the check that threw.
    let is_own = |outcome: &u32| {
        test.throws.is_some()
            || Some(
                &subject
                    .program
                    .method(subject.goals.outcomes[*outcome as usize].method)
                    .name,
            ) == called
    };
    let conditions = branches
        .into_iter()
        .filter(is_own)
        .filter(is_one_sided)
        .filter_map(|outcome| {
            let about = &subject.goals.outcomes[outcome as usize];
            conditions::describe(subject.program, about, outcome - about.siblings.start)
        });
    let mut clauses: IndexSet<String> = conditions.take(2).map(|it| format!("When{it}")).collect();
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
            arg_words(subject, case, arg)
                .filter(|_| !is_said)
                .map(|it| format!("When{name}Is{it}")),
        );
    }
    let earlier = case.steps[..case.len() - 1]
        .iter()
        .rev()
        .map(|step| catalog.invokable(step.call));
    let mut earlier =
        earlier.filter(|it| it.has_receiver && it.role != crate::analysis::catalog::Role::Support);
    let previous = earlier.find(|it| action_name(subject, it) != prefix(subject, case));
    clauses.extend(previous.map(|it| format!("After{}", action_name(subject, it))));
    let types: String = arguments()
        .map(|(_, parameter)| type_words(&catalog.ty(parameter.ty).ty))
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect();
    clauses.extend((!types.is_empty()).then(|| format!("With{types}")));
    clauses
}

fn arg_words(subject: &Subject, case: &Case, arg: &Arg) -> Option<String> {
    Some(match *arg {
        Arg::Null => "Null".into(),
        Arg::Text(ref text) if text.is_empty() => "Empty".into(),
        Arg::Text(ref text) => value_words(subject, case, &Expected::Text(text.to_vec()))?,
        Arg::Number(ty, bits) | Arg::Boxed(ty, bits) => {
            match value_words(subject, case, &Expected::Number(ty, bits))? {
                words if words.starts_with("Minus") => "Negative".into(),
                words => Some(words)
                    .filter(|it| !it.starts_with(|first: char| first.is_ascii_digit()))?,
            }
        }
        Arg::Result(step) => match subject.catalog.invokable(case.steps[step].call).action {
            Action::NewArray if case.steps[step].args.is_empty() => "Empty".into(),
            Action::Load(field) => words(&subject.program.field(field).name),
            _ => return None,
        },
    })
}
