//! Names each test after what it shows, and puts the tests in the order of the class's methods.

use engine::catalog::access::is_identifier;
use engine::catalog::{FileProbe, Probe};
use engine::harness::Subject;
use indexmap::{IndexMap, IndexSet};
use program::ClassId;

use super::clauses::clauses;
use super::phrases::{action_name, prefix, type_words, value_words, words};
use super::{Check, Expected, Test};
use crate::java::Decompiler;

const MAX_CLAUSES: usize = 3;
/// The clauses after so many are a last resort.
const EARLY_CLAUSES: usize = 5;
const MAX_LENGTH: usize = 80;
/// How clauses begin, in their order in a name.
const OPENINGS: [&str; 3] = ["With", "When", "After"];
/// The openings that become `And` when they come twice in a row.
const JOINED: [&str; 2] = ["With", "When"];

pub fn assign_names(subject: &Subject, tests: &mut [Test]) {
    let (program, catalog) = (subject.program, &subject.catalog);
    tests.sort_by_cached_key(|test| {
        let case = &test.chosen.case;
        let method = case.invokable(catalog, case.len() - 1).method();
        let place = method.map(|it| program.method(it)).map(|method| {
            let owner = program.class(method.class);
            // Overloads stay together, where the first of them is declared.
            let first = (program.methods_of(owner.id)).position(|it| it.name == method.name);
            (owner.id != catalog.subject, &owner.name, first)
        });
        let lines = test.chosen.due_outcomes().min();
        (prefix(subject, case), place, test.throws.is_some(), lines)
    });
    let mut groups: IndexMap<String, Vec<&mut Test>> = IndexMap::new();
    for test in tests {
        groups.entry(stem(subject, test)).or_default().push(test);
    }
    let decompiler = Decompiler::new(program);
    let mut taken = IndexSet::new();
    for (stem, members) in groups {
        let clauses = Vec::from_iter(members.iter().map(|it| clauses(subject, &decompiler, it)));
        let is_verdict = ["True", "False", "Null"]
            .iter()
            .any(|it| stem.ends_with(it));
        for (at, test) in members.into_iter().enumerate() {
            let mut rivals = Vec::from_iter(&clauses);
            let own = rivals.remove(at);
            let explains = (test.throws.is_some() || is_verdict)
                && own.first().is_some_and(|it| it.starts_with("When"));
            let stem = match test.throws.filter(|_| !explains) {
                Some(class) => stem.clone() + &exception_words(subject, class),
                None => stem.clone(),
            };
            let name = distinguish(&stem, own, rivals, explains);
            let numbered = (2..).map(|number| format!("{name}Case{number}"));
            let mut names = std::iter::once(name.clone()).chain(numbered);
            test.name = names
                .find(|it| taken.insert(it.clone()))
                .unwrap_or_default();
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
    let explanation = clauses.first().filter(|_| explains);
    for clause in explanation.into_iter().chain(unique).chain(clauses) {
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
    let (mut name, mut previous) = (stem.to_string(), "");
    chosen.sort_by_key(|clause| OPENINGS.iter().position(|it| clause.starts_with(it)));
    for clause in chosen {
        let opening = JOINED.iter().find(|&it| previous.starts_with(it));
        match opening.and_then(|it| clause.strip_prefix(it)) {
            Some(rest) => name.extend(["And", rest]),
            None => name += clause,
        }
        previous = clause;
    }
    match is_identifier(&name) {
        true => name,
        false => name + "Works",
    }
}

/// What a check of a file says that the call did.
fn file_words(test: &Test, check: &Check) -> Option<&'static str> {
    let Probe::File(probe) = check.via.as_ref()?.probe else {
        return None;
    };
    Some(match (probe, &check.expected) {
        _ if !test.changes_state => "KeepsFiles",
        (_, Expected::Number(_, 0)) => "DeletesFile",
        (FileProbe::IsFolder, _) => "CreatesFolder",
        _ => "WritesFile",
    })
}

fn stem(subject: &Subject, test: &Test) -> String {
    let (case, checks) = (&test.chosen.case, &test.checks);
    let last = case.len() - 1;
    let invokable = case.invokable(&subject.catalog, last);
    let action = prefix(subject, case) + &action_name(subject, invokable);
    let direct = checks.iter().find(|it| it.step == last && it.via.is_none());
    let observer = |check: &Check| check.via.as_ref().map(|via| words(&via.name));
    let getter = |is_of_result: bool| {
        let mut checks = checks.iter().filter(|it| (it.step == last) == is_of_result);
        let name = checks.find_map(observer)?;
        let name = name.trim_start_matches("Get");
        (!name.is_empty() && name != "ToString").then(|| name.to_string())
    };
    let flag = |getter: &str| {
        let is_zero = |it: &&Check| matches!(it.expected, Expected::Number(_, 0));
        let mut zeros = checks.iter().filter(is_zero).filter_map(observer);
        let state = getter.strip_prefix("Is")?;
        Some(match zeros.any(|it| it == getter) {
            true => format!("Not{state}"),
            false => state.into(),
        })
    };
    let result_type = (invokable.result).map(|ty| type_words(&subject.catalog.ty(ty).ty));
    let outcome = match (direct, result_type) {
        _ if test.throws.is_some() => "Throws".into(),
        (Some(check), Some(ty)) => {
            let value = value_words(subject, case, &check.expected);
            format!("Returns{}", value.unwrap_or(ty))
        }
        (None, Some(_)) if action.ends_with("Constructor") => match getter(true) {
            Some(getter) if let Some(state) = flag(&getter) => format!("Starts{state}"),
            Some(getter) => format!("Sets{getter}"),
            None => "Succeeds".into(),
        },
        (None, Some(ty)) => format!("Returns{ty}"),
        (_, None) if checks.is_empty() => "Succeeds".into(),
        (_, None) if let Expected::Calls(count, _) = checks[0].expected => {
            let verb = if count == 0 { "Skips" } else { "Calls" };
            format!("{verb}{}", observer(&checks[0]).unwrap_or_default())
        }
        (_, None) if let Some(change) = file_words(test, &checks[0]) => change.into(),
        (_, None) => {
            let getter = getter(false);
            let made = getter.as_deref().and_then(flag);
            let state = getter.filter(|it| !it.starts_with("Is") && !it.starts_with("Has"));
            let state = state.unwrap_or("State".into());
            match made {
                _ if !test.changes_state => format!("Keeps{state}"),
                Some(made) => format!("MakesIt{made}"),
                None => format!("Changes{state}"),
            }
        }
    };
    let mut chars = action.chars();
    let first = chars.next().into_iter().flat_map(char::to_lowercase);
    first.chain(chars).chain(outcome.chars()).collect()
}
