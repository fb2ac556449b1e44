//! Which methods an update is about, and which method each test is of.

use std::collections::BTreeSet;

use engine::goals::Criteria;
use engine::harness::Subject;
use itertools::Itertools;
use program::{MethodId, closure};
use rustc_hash::FxHashSet;

use crate::project::suite_file::SuiteFile;
use crate::project::suite_file::outline::Member;
use crate::project::suite_file::record::short_hash;
use crate::suite::words;

const DIGITS: usize = 5;
const CONSTRUCTOR: &str = "Constructor";

pub type Methods = FxHashSet<MethodId>;

/// Each method that a person wrote, with the hash that a header has for it.
pub fn hashes<'a>(subject: &'a Subject) -> impl Iterator<Item = (MethodId, String)> + 'a {
    let ledger = &subject.goals.ledger;
    let written = ledger
        .methods
        .keys()
        .filter(|&&it| ledger.written(it).is_some());
    written.map(|&it| {
        (
            it,
            short_hash(subject.program.spelling(it).as_bytes(), DIGITS),
        )
    })
}

/// The hashes of the chosen methods, and of those others that were searched before. A search for the
/// user's goals alone does not count.
pub fn searched(subject: &Subject, before: &BTreeSet<String>) -> BTreeSet<String> {
    let is_chosen = |it| subject.criteria != Criteria::NONE && subject.goals.is_chosen(it);
    let is_searched = |it: &(MethodId, String)| is_chosen(it.0) || before.contains(&it.1);
    hashes(subject).filter(is_searched).map(|it| it.1).collect()
}

/// The chosen methods that are new, or not as they were.
pub fn changed(subject: &Subject, before: &BTreeSet<String>) -> Methods {
    let is_changed =
        |it: &(MethodId, String)| subject.goals.is_chosen(it.0) && !before.contains(&it.1);
    hashes(subject).filter(is_changed).map(|it| it.0).collect()
}

/// With the private methods and the lambdas that they lead to.
pub fn with_helpers(subject: &Subject, methods: impl IntoIterator<Item = MethodId>) -> Methods {
    let (program, nest) = (subject.program, &subject.catalog.nest);
    let is_helper = |it: &MethodId| {
        let method = program.method(*it);
        nest.contains(&method.class) && (method.flags.is_private() || method.flags.is_synthetic())
    };
    closure(methods, |it| {
        engine::goals::callees(program, it).filter(is_helper)
    })
    .into_iter()
    .collect()
}

/// The methods that a test may call, going by its text alone.
pub fn named_by(subject: &Subject, file: &SuiteFile, test: &Member) -> Vec<MethodId> {
    let (program, outline) = (subject.program, &file.outline);
    let names = FxHashSet::from_iter(
        outline
            .identifiers_in(&test.range)
            .iter()
            .map(|it| it.name.as_str()),
    );
    let methods = program.methods_in(&subject.catalog.nest);
    let is_named = |it: &&program::Method| match it.is_constructor() {
        true => names.contains(program.class(it.class).simple_name()),
        false => names.contains(it.name.as_str()),
    };
    methods.filter(is_named).map(|it| it.id).collect()
}

/// The methods that a test of ours may be of, since its name starts with the call under test.
pub fn tested_by(subject: &Subject, file: &SuiteFile, test: &Member) -> Vec<MethodId> {
    let (program, outline, name) = (subject.program, &file.outline, words(&test.name));
    let own = program.methods_in(&subject.catalog.nest).flat_map(|it| {
        let action = if it.is_constructor() {
            CONSTRUCTOR.into()
        } else {
            words(&it.name)
        };
        let nested = words(program.class(it.class).simple_name()) + &action;
        [(action, Some(it.id)), (nested, Some(it.id))]
    });
    // The method may be gone, and another's name be the start of its name.
    let called = outline
        .identifiers_in(&test.range)
        .iter()
        .filter(|it| it.is_called && it.is_selected);
    let called = called.map(|it| (words(it.name.as_str()), None));
    let starts_name = |(action, _): &(String, _)| {
        name.strip_prefix(action)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    };
    let longest = own
        .chain(called)
        .filter(starts_name)
        .max_set_by_key(|it| it.0.len());
    longest.into_iter().filter_map(|it| it.1).collect()
}
