//! A suite as data: which cases become tests, how plain they can be, what they assert, their names.

mod assertions;
mod candidate;
mod clauses;
mod conditions;
mod examine;
mod names;
mod phrases;
mod select;
mod shared_state;
mod shrink;

use engine::catalog::Observer;
use engine::findings::Fault;
use engine::harness::RunnerPool;
use engine::harness::case::Case;
pub use engine::harness::observe::Expected;
use engine::harness::runner::Closer;
use engine::search::Search;
use itertools::Itertools;
use program::ClassId;
use rustc_hash::FxHashSet;

pub use candidate::Candidate;
pub use names::assign_names;
pub use phrases::{capitalise, words};
pub use shared_state::{Fixture, Handle, Owner, Way, isolate};

/// A case whose last call is under test.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub chosen: Candidate,
    /// The exception that the last call throws.
    pub throws: Option<ClassId>,
    pub checks: Vec<Check>,
    /// The calls after the checks, which end the threads that the test has started.
    pub closers: Vec<Closer>,
    /// Whether a check shows something that the last call changed.
    pub changes_state: bool,
    /// Whether its source needs every cast and type argument spelled out.
    pub is_explicit: bool,
    /// Whether it has passed in every world of the real JVM.
    pub is_proven: bool,
    /// The likely bug whose behaviour it asserts.
    pub pins: Option<Fault>,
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

/// Chooses, shrinks and completes tests for the goals that `kept` leaves uncovered, and for the
/// mutants that it leaves alive. No case in `banned` is used.
pub fn more_tests<'p>(
    search: &mut Search<'p>,
    kept: &[Test],
    banned: &FxHashSet<Case>,
) -> Vec<Test> {
    let (subject, pool) = (search.pool.subject, &mut search.pool);
    let prepare = |pool: &mut RunnerPool<'p>, candidates| {
        let shrunk = pool.round(candidates, |runner, candidate| {
            Some(shrink::shrink(subject, runner, candidate, banned))
        });
        examine::examine(pool, shrunk.unwrap_or_default())
    };
    let covering = select::covering(pool, &search.archive, kept, banned);
    let mut examined = prepare(pool, covering);
    let new = examined.iter().map(|it| &it.candidate);
    let chosen = new.chain(kept.iter().map(|it| &it.chosen));
    let killing = select::killing(pool, &search.archive, chosen, banned);
    examined.extend(prepare(pool, killing));
    let needed = select::drop_redundant(subject, examined, kept).into_iter();
    needed.map(|it| assertions::complete(subject, it)).collect()
}

/// How many mutants these tests kill.
pub fn mutants_killed(tests: &[Test]) -> usize {
    let killed = tests.iter().flat_map(|it| it.chosen.due_mutants());
    killed.unique().count()
}
