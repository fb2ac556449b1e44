//! Names each test after what it shows, and puts the tests in the order of the class's methods.
//!
//! A name is the call, the overload if there are several, the outcome, and the conditions.

mod branches;
mod clauses;
mod conditions;
mod outcomes;
mod overloads;
mod phrases;
mod values;

use engine::catalog::InvokableId;
use engine::catalog::access::is_identifier;
use engine::harness::Subject;
use indexmap::IndexSet;
use itertools::Itertools;

use super::{ORDINALS, Test, capitalise, words};
use crate::java::Decompiler;
use clauses::clauses;
use phrases::{full_action, prefix};

const MAX_CLAUSES: usize = 3;
/// The clauses after so many are a last resort.
const EARLY_CLAUSES: usize = 6;
const MAX_LENGTH: usize = 105;
/// How clauses begin, in their order in a name.
const OPENINGS: [&str; 5] = ["When", "With", "After", "Because", "By"];

/// What a test's name is made of.
struct Parts {
    call: Option<InvokableId>,
    action: String,
    outcome: String,
    clauses: IndexSet<String>,
    /// So many of the first may say why.
    causes: usize,
}

pub fn assign_names(subject: &Subject, tests: &mut [Test]) {
    sort(subject, tests);
    let decompiler = Decompiler::new(subject.program);
    let overloads = overloads::labels(subject, tests);
    let action = |test: &Test| full_action(subject, &test.chosen.case);
    let call = |test: &Test| test.chosen.case.steps.last().map(|it| it.call);
    let outcomes = tests
        .iter()
        .map(|it| outcomes::outcome(subject, it, &action(it)))
        .collect_vec();
    let parts = |(at, (test, overload)): (usize, (&Test, String))| {
        let is_contrast =
            |&other: &usize| call(&tests[other]) == call(test) && outcomes[other] != outcomes[at];
        let contrasts = (0..tests.len())
            .filter(is_contrast)
            .map(|it| &tests[it])
            .collect_vec();
        let branches = branches::branch_clauses(subject, &decompiler, test, &contrasts);
        let (clauses, causes) = clauses(subject, test, branches);
        let action = action(test);
        let mut letters = action.chars();
        let first = letters.next().into_iter().flat_map(char::to_lowercase);
        Parts {
            call: call(test),
            outcome: outcomes[at].clone(),
            action: first.chain(letters).chain(overload.chars()).collect(),
            clauses,
            causes,
        }
    };
    let all = Vec::from_iter(tests.iter().zip(overloads).enumerate().map(parts));
    let terse = Vec::from_iter((0..all.len()).map(|at| name(subject, &tests[at], (&all, at), &[])));
    let names = Vec::from_iter((0..all.len()).map(|at| {
        let namesakes = (0..all.len()).filter(|&it| it != at && terse[it] == terse[at]);
        name(subject, &tests[at], (&all, at), &namesakes.collect_vec())
    }));
    let mut taken = IndexSet::new();
    for ((test, parts), name) in tests.iter_mut().zip(&all).zip(names) {
        test.stem = parts.action.clone() + &parts.outcome;
        let name = match test.is_round_trip {
            true => "gettersReturnWhatWasSet".into(),
            false => name,
        };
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

fn sort(subject: &Subject, tests: &mut [Test]) {
    let (program, catalog) = (subject.program, &subject.catalog);
    tests.sort_by_cached_key(|test| {
        let case = &test.chosen.case;
        let method = case.invokable(catalog, case.len() - 1).method();
        let place = method.map(|it| program.method(it)).map(|method| {
            let owner = program.class(method.class);
            // Overloads stay together, where the first of them is declared.
            let first = (program.methods_of(owner.id)).position(|it| it.name == method.name);
            let own = owner.methods.iter().position(|&it| it == method.id);
            (owner.id != catalog.subject, &owner.name, first, own)
        });
        let lines = test.chosen.due_outcomes().min();
        (prefix(subject, case), place, test.throws.is_some(), lines)
    });
}

/// It has one clause at most, and those that it takes to tell it from its `namesakes`.
fn name(
    subject: &Subject,
    test: &Test,
    (all, at): (&[Parts], usize),
    namesakes: &[usize],
) -> String {
    let own = &all[at];
    let others = || all[..at].iter().chain(&all[at + 1..]);
    let is_rival = |it: &&Parts| (&it.action, &it.outcome) == (&own.action, &own.outcome);
    let rivals = Vec::from_iter(others().filter(is_rival));
    let contrasts =
        Vec::from_iter(others().filter(|it| it.call == own.call && it.outcome != own.outcome));
    // What also holds where the call ends otherwise has not decided how it ends. Nor has what
    // a third of the suite has to set up.
    let is_idle = |clause: &&String| {
        let is_scaffolding = |it: &&Parts| it.clauses.contains(*clause) && it.call != own.call;
        contrasts.iter().any(|it| it.clauses.contains(*clause))
            || (test.throws.is_none()
                && 3 * others().filter(is_scaffolding).count() > all.len().max(9))
    };
    let (idle, telling): (Vec<&String>, Vec<&String>) = own.clauses.iter().partition(is_idle);
    let is_verdict = ["True", "False", "Null", "Empty", "DoesNotThrow"]
        .iter()
        .any(|it| own.outcome.ends_with(it));
    let wants_cause =
        test.throws.is_some() || is_verdict || !test.changes_state || !contrasts.is_empty();
    let is_cause = |it: &&String| {
        let place = own.clauses.get_index_of(*it).unwrap_or_default();
        let is_set_up = it.starts_with("After") || it.starts_with("With");
        place < own.causes
            || (it.ends_with("IsEmpty") && !contrasts.is_empty())
            || (is_set_up && is_verdict && place == own.causes)
    };
    // What a mock throws stays the cause, though the call may cope with it in another test.
    let failure = own.clauses.first().filter(|it| it.ends_with("Fails"));
    let cause = telling
        .iter()
        .copied()
        .find(is_cause)
        .filter(|it| wants_cause || it.starts_with("By"));
    let cause = failure.or(cause);
    let outcome = match test
        .throws
        .filter(|_| cause.is_none() && own.outcome == "Throws")
    {
        Some(class) => format!(
            "Throws{}",
            words(subject.program.class(class).simple_name())
        ),
        None => own.outcome.clone(),
    };
    let stem = own.action.clone() + &outcome;
    let fits = |it: &&String| stem.len() + it.len() <= MAX_LENGTH;
    let is_unique = |it: &&String| {
        !rivals.is_empty() && rivals.iter().all(|rival| !rival.clauses.contains(*it))
    };
    let unique = telling
        .iter()
        .copied()
        .take(EARLY_CLAUSES)
        .filter(fits)
        .find(is_unique);
    let cause = cause.filter(fits);
    let mut chosen = Vec::from_iter(if test.throws.is_some() {
        cause.or(unique)
    } else {
        unique.or(cause)
    });
    let second_failure = own.clauses.get_index(1).filter(|it| it.ends_with("Fails"));
    chosen.extend(second_failure.filter(|it| failure.is_some() && !chosen.contains(it)));
    let mut namesakes = Vec::from_iter(namesakes.iter().map(|&it| &all[it].clauses));
    for clause in telling.into_iter().chain(idle) {
        let length = stem.len() + clause.len() + chosen.iter().map(|it| it.len()).sum::<usize>();
        let tells_apart = namesakes.iter().any(|it| !it.contains(clause));
        if tells_apart && chosen.len() < MAX_CLAUSES && length <= MAX_LENGTH {
            namesakes.retain(|it| it.contains(clause));
            chosen.extend((!chosen.contains(&clause)).then_some(clause));
        }
    }
    let mut name = joined(stem, chosen);
    // A setter's name has said what its argument is.
    if let Some(property) = own.action.strip_prefix("set").filter(|it| !it.is_empty()) {
        name = name.replacen(&format!("When{property}Is"), "When", 1);
    }
    match is_identifier(&name) {
        true => name,
        false => name + "Works",
    }
}

fn joined(mut name: String, mut clauses: Vec<&String>) -> String {
    clauses.sort_by_key(|clause| OPENINGS.iter().position(|it| clause.starts_with(it)));
    for (at, clause) in clauses.iter().enumerate() {
        let opening = ["When", "With"]
            .into_iter()
            .find(|it| at > 0 && clauses[at - 1].starts_with(it));
        match opening.and_then(|it| clause.strip_prefix(it)) {
            Some(rest) => name.extend(["And", rest]),
            None => name += clause,
        }
    }
    name
}
