//! Names each test after what it shows, and puts the tests in the order of the class's methods.

mod clauses;
mod conditions;
mod phrases;

use engine::catalog::access::is_identifier;
use engine::catalog::{FileProbe, Probe, is_bare_hash};
use engine::harness::Subject;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use program::ClassId;

use super::{Check, Expected, ORDINALS, Test, capitalise, words};
use crate::java::Decompiler;
use clauses::clauses;

use phrases::{action_name, prefix, type_words, value_words};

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
    let decompiler = Decompiler::new(program);
    let call = |test: &Test| test.chosen.case.steps.last().map(|it| it.call);
    let all = Vec::from_iter(tests.iter().map(|it| {
        (
            call(it),
            stem(subject, it),
            clauses(subject, &decompiler, it),
        )
    }));
    let mut groups: IndexMap<String, Vec<(&mut Test, IndexSet<String>)>> = IndexMap::new();
    for (test, (call, stem, clauses)) in tests.iter_mut().zip(&all) {
        // What also holds where the call ends otherwise has not decided how it ends.
        let is_shared = |clause: &&String| {
            all.iter()
                .any(|it| it.0 == *call && it.1 != *stem && it.2.contains(*clause))
        };
        let is_weak = |clause: &&String| clause.starts_with("When") && is_shared(clause);
        let sorted = clauses.iter().sorted_by_key(is_weak).cloned();
        groups
            .entry(stem.clone())
            .or_default()
            .push((test, sorted.collect()));
    }
    let mut taken = IndexSet::new();
    for (stem, members) in groups {
        let (members, clauses): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let is_verdict = ["True", "False", "Null", "Empty", "Throw"]
            .iter()
            .any(|it| stem.ends_with(it));
        for (at, test) in members.into_iter().enumerate() {
            let mut rivals = Vec::from_iter(&clauses);
            let own = rivals.remove(at);
            let has_other_outcome = all.iter().any(|it| it.0 == call(test) && it.1 != stem);
            let explains =
                (test.throws.is_some() || is_verdict || !test.changes_state || has_other_outcome)
                    && own.first().is_some_and(|it| it.starts_with("When"));
            let stem = match test.throws.filter(|_| !explains) {
                Some(class) => stem.clone() + &exception_words(subject, class),
                None => stem.clone(),
            };
            let mut name = match test.is_round_trip {
                true => "gettersReturnWhatWasSet".into(),
                false => distinguish(&stem, own, rivals, explains),
            };
            // A setter's name has said what its argument is.
            let property = action_name(
                subject,
                test.chosen
                    .case
                    .invokable(&subject.catalog, test.chosen.case.len() - 1),
            );
            if let Some(property) = property.strip_prefix("Set").filter(|it| !it.is_empty()) {
                name = name.replacen(&format!("When{property}Is"), "When", 1);
            }
            let turns = ["other"]
                .iter()
                .chain(&ORDINALS[2..])
                .map(|it| capitalise(it));
            let turns = turns.chain((ORDINALS.len() + 1..).map(|it| format!("{it}th")));
            let others = turns.map(|turn| format!("{name}For{turn}Input"));
            let mut names = std::iter::once(name.clone()).chain(others);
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
    let Probe::File(probe) = check.view.probe()? else {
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
    let direct = checks
        .iter()
        .find(|it| it.view.step == last && it.view.via.is_empty());
    let observer = |check: &Check| check.view.via.first().map(|via| words(&via.name));
    let is_getter =
        |it: &&Check| matches!(it.view.probe(), Some(Probe::Method(_) | Probe::Field(_)));
    let getter = |is_of_result: bool| {
        let mut checks = checks
            .iter()
            .filter(|it| (it.view.step == last) == is_of_result);
        let check = checks.find(is_getter)?;
        let name = observer(check)?;
        let name = name.trim_start_matches("Get");
        (!name.is_empty() && name != "ToString").then(|| (name.to_string(), &check.expected))
    };
    let flag = |(getter, value): &(String, &Expected)| {
        let state = getter.strip_prefix("Is")?;
        Some(if value.is_blank() {
            format!("Not{state}")
        } else {
            state.into()
        })
    };
    let command = checks
        .iter()
        .find(|it| matches!(it.expected, Expected::Calls(_) | Expected::Untouched));
    // What is done last is mostly what the rest prepares.
    let made = (checks.iter()).rfind(|it| {
        matches!(it.expected, Expected::Calls(_))
            && !it.expected.is_blank()
            && &*it.view.via[0].name != "close"
    });
    let command = command.filter(|it| it.expected.is_blank());
    let result_type = (invokable.result).map(|ty| type_words(&subject.catalog.ty(ty).ty));
    let is_hash = invokable
        .method()
        .is_some_and(|it| is_bare_hash(subject.program, it));
    let is_on_result = checks
        .iter()
        .any(|it| it.view.step == last && it.expected != Expected::NotNull);
    let outcome = match (direct, result_type) {
        _ if test.throws.is_some() => "Throws".into(),
        _ if checks.is_empty() => "DoesNotThrow".into(),
        (Some(_), _) if is_hash => "IsTheSameForEqualObjects".into(),
        (_, Some(_)) if action.ends_with("Constructor") && is_on_result => match getter(true) {
            Some(getter) if let Some(state) = flag(&getter) => format!("Starts{state}"),
            Some((getter, value)) if value.is_blank() => format!("StartsWithout{getter}"),
            Some((getter, _)) => format!("Sets{getter}"),
            None => "CreatesInstance".into(),
        },
        (Some(check), Some(ty)) if is_on_result || made.is_none() => {
            let value = value_words(subject, case, &check.expected);
            format!("Returns{}", value.unwrap_or(ty))
        }
        (None, Some(ty)) if is_on_result => {
            let is_essence = |it: &&Check| {
                it.view.step == last
                    && (matches!(it.expected, Expected::Constant(_))
                        || matches!(&it.view.via[..], [only] if &*only.name == "get"))
            };
            let essence = checks.iter().find(is_essence).filter(|_| checks.len() <= 2);
            format!(
                "Returns{}",
                essence
                    .and_then(|it| value_words(subject, case, &it.expected))
                    .unwrap_or(ty)
            )
        }
        _ if let Some(callee) = made.and_then(observer) => match action.ends_with(&callee) {
            true => "Delegates".into(),
            false => format!("Calls{callee}"),
        },
        _ if let Some(change) = file_words(test, &checks[0]) => change.into(),
        _ if let Some(callee) = command.filter(|_| !test.changes_state).and_then(observer) => {
            format!("DoesNotCall{callee}")
        }
        _ => match getter(false) {
            Some(getter) if let Some(state) = flag(&getter) => match test.changes_state {
                true => format!("MakesIt{state}"),
                false => format!("LeavesIt{state}"),
            },
            Some((state, _)) if !test.changes_state => format!("Leaves{state}Unchanged"),
            Some((state, _)) if action == format!("Set{state}") => "StoresIt".into(),
            Some((state, value)) if value.is_blank() && test.changes_state => {
                format!("Clears{state}")
            }
            Some((state, _)) => format!("Changes{state}"),
            None if test.changes_state => "ChangesContents".into(),
            None => "ChangesNothing".into(),
        },
    };
    let mut chars = action.chars();
    let first = chars.next().into_iter().flat_map(char::to_lowercase);
    first.chain(chars).chain(outcome.chars()).collect()
}
