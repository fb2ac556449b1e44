//! Says what has become of each test between two versions of a suite.

use std::cmp::Reverse;

use itertools::Itertools;

use super::review::Fault;
use crate::project::suite_file::outline::{Kind, Member};
use crate::project::suite_file::{SuiteFile, likeness};
use crate::report::changes::{ChangeKind, TestChange};

/// `fault_of` takes the position of a member in the old one.
pub fn between<'a>(
    old: &SuiteFile,
    new: &SuiteFile,
    fault_of: impl Fn(usize) -> Option<&'a Fault>,
) -> Vec<TestChange> {
    let has = |file: &SuiteFile, test: &Member| file.tests().any(|it| it.1.hash == test.hash);
    let change = |(at, member): (usize, &Member)| {
        let kind = match fault_of(at) {
            Some(_) if !old.is_own(member) => ChangeKind::YoursIsBroken,
            _ if member.kind != Kind::Test || has(new, member) => return None,
            Some(Fault::Fails(_) | Fault::Harms(_)) => ChangeKind::BehaviourChanged,
            Some(Fault::DoesNotCompile(_)) => ChangeKind::DoesNotCompile,
            None => ChangeKind::NotNeeded,
        };
        Some(TestChange {
            detail: fault_of(at).map(|it| shortened(it.message())),
            ..TestChange::new(&member.name, kind)
        })
    };
    let mut changes = Vec::from_iter(old.outline.members.iter().enumerate().filter_map(change));
    let mut added = Vec::from_iter(
        new.tests()
            .filter(|it| !has(old, it.1))
            .map(|it| Some(&it.1.name)),
    );
    let replaced = changes
        .iter()
        .positions(|it| it.kind != ChangeKind::YoursIsBroken);
    let pairs = replaced
        .cartesian_product(0..added.len())
        .filter_map(|(old, new)| {
            Some((likeness(&changes[old].test, added[new]?), old, new)).filter(|it| it.0 > 0)
        });
    for (_, old, new) in pairs.sorted_by_key(|it| Reverse(it.0)) {
        if changes[old].successor.is_none() {
            changes[old].successor = added[new].take().cloned();
        }
    }
    changes.extend(
        added
            .into_iter()
            .flatten()
            .map(|it| TestChange::new(it, ChangeKind::Added)),
    );
    changes.sort_by_key(|it| it.kind);
    changes
}

/// A person's set-up may lie in a superclass, so it is the suite that is broken and no member.
pub fn unchecked(suite: &SuiteFile, why: &str) -> TestChange {
    TestChange {
        detail: Some(shortened(why)),
        ..TestChange::new(&suite.outline.name, ChangeKind::YoursIsBroken)
    }
}

/// Mockito's messages go on with advice.
fn shortened(message: &str) -> String {
    const MAX_CHARS: usize = 200;
    match message.char_indices().nth(MAX_CHARS) {
        Some((at, _)) => format!("{}...", &message[..at]),
        None => message.into(),
    }
}
