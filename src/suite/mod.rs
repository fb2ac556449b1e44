//! A suite as data: which cases become tests, how plain they can be, what they assert, their names.

mod assertions;
mod conditions;
mod names;
mod observe;
mod select;
mod shrink;

use rustc_hash::FxHashSet;

use crate::analysis::catalog::Observer;
use crate::explore::Workshop;
use crate::explore::archive::Archive;
use crate::explore::case::Case;
use crate::program::{ClassId, FieldId};
pub use names::{assign_names, capitalise, words};
pub use select::Candidate;
use solver::Primitive;

/// A case whose last call is under test.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub chosen: Candidate,
    /// The exception that the last call throws.
    pub throws: Option<ClassId>,
    pub checks: Vec<Check>,
    /// Whether a check shows something that the last call changed.
    pub changes_state: bool,
    /// Whether its source needs every cast and type argument spelled out.
    pub is_explicit: bool,
}

/// An assertion after the last call.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// The step whose result is looked at.
    pub step: usize,
    /// `None` looks at the result itself.
    pub via: Option<Observer>,
    pub expected: Expected,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Null,
    NotNull,
    Number(Primitive, u64),
    Boxed(Primitive, u64),
    Text(Vec<u16>),
    /// The very object that a step returned.
    Same(usize),
    /// The value of a static final field, such as an enum's constant.
    Constant(FieldId),
    Class(ClassId),
    Array(Vec<Expected>),
    List(Vec<Expected>),
}

/// Chooses, shrinks and completes tests for the goals that `kept` leaves uncovered. No case in
/// `banned` is used.
pub fn more_tests(
    workshop: &mut Workshop,
    archive: &Archive,
    kept: &[Test],
    banned: &FxHashSet<Case>,
) -> Vec<Test> {
    let chosen = select::choose(workshop, archive, kept, banned);
    let shrunk = workshop.round(chosen, |runner, candidate| {
        Some(shrink::shrink(runner, candidate, banned))
    });
    let needed = select::drop_redundant(workshop.subject, shrunk.unwrap_or_default(), kept);
    assertions::complete(workshop, needed)
}

/// How many of the counted branches a run of these tests covers.
pub fn branches_covered(workshop: &Workshop, tests: &[Test]) -> usize {
    let by_initialisers = workshop
        .initialiser_outcomes
        .iter()
        .filter(|_| !tests.is_empty());
    let covered: FxHashSet<u32> = tests
        .iter()
        .flat_map(|test| &test.chosen.covers)
        .chain(by_initialisers)
        .copied()
        .collect();
    covered
        .iter()
        .filter(|&&outcome| workshop.subject.goals.outcomes[outcome as usize].is_counted)
        .count()
}
