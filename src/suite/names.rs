//! Names each test after what it shows, and puts the tests in the order of the class's methods.

use engine::harness::Subject;
use indexmap::{IndexMap, IndexSet};
use program::ClassId;

use super::clauses::clauses;
use super::phrases::{action_name, prefix, type_words, value_words, words};
use super::{Expected, Test};
use crate::java::Decompiler;

const MAX_CLAUSES: usize = 3;
/// The clauses after so many are a last resort.
const EARLY_CLAUSES: usize = 5;
const MAX_LENGTH: usize = 80;

pub fn assign_names(subject: &Subject, tests: &mut [Test]) {
    let catalog = &subject.catalog;
    tests.sort_by_cached_key(|test| {
        let case = &test.chosen.case;
        let last = case.invokable(catalog, case.len() - 1);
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
    let decompiler = Decompiler::new(subject.program);
    let mut taken = IndexSet::new();
    for (stem, members) in groups {
        let clauses: Vec<IndexSet<String>> = members
            .iter()
            .map(|&at| clauses(subject, &decompiler, &tests[at]))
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
            let stem = match tests[at].throws.filter(|_| !explains) {
                Some(class) => stem.clone() + &exception_words(subject, class),
                None => stem.clone(),
            };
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

fn exception_words(subject: &Subject, class: ClassId) -> String {
    let name = words(subject.program.class(class).simple_name());
    name.strip_suffix("Exception").unwrap_or(&name).into()
}

/// Adds clauses until no rival has them all.
fn distinguish(
    stem: &str,
    clauses: &IndexSet<String>,
    mut rivals: Vec<&IndexSet<String>>,
    explains: bool,
) -> String {
    let mut chosen: Vec<&str> = Vec::new();
    // One clause that no rival has is better than several that add up.
    let is_unique = |clause: &&String| {
        !rivals.is_empty() && !rivals.iter().any(|rival| rival.contains(*clause))
    };
    let unique = clauses.iter().take(EARLY_CLAUSES).find(is_unique);
    for clause in clauses
        .first()
        .filter(|_| explains)
        .into_iter()
        .chain(unique)
        .chain(clauses)
    {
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
    if engine::catalog::access::is_identifier(&name) {
        name
    } else {
        format!("{name}Works")
    }
}

fn stem(subject: &Subject, test: &Test) -> String {
    let case = &test.chosen.case;
    let last = case.len() - 1;
    let invokable = case.invokable(&subject.catalog, last);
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
    let flag = |getter: &str| {
        let is_false = test.checks.iter().any(|it| {
            matches!(it.expected, Expected::Number(_, 0))
                && it
                    .via
                    .as_ref()
                    .is_some_and(|via| words(&via.name) == getter)
        });
        let state = getter.strip_prefix("Is")?;
        Some(if is_false {
            format!("Not{state}")
        } else {
            state.into()
        })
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
            getter(true).map_or("Succeeds".into(), |it| match flag(&it) {
                Some(state) => format!("Starts{state}"),
                None => format!("Sets{it}"),
            })
        }
        (None, Some(ty)) => format!("Returns{ty}"),
        (_, None) if test.checks.is_empty() => "Succeeds".into(),
        (_, None)
            if test.changes_state
                && let Some(state) = getter(false).and_then(|it| flag(&it)) =>
        {
            format!("MakesIt{state}")
        }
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
