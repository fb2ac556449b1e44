//! A suite as data: which cases become tests, how plain they can be, what they assert, their names.

mod accessors;
mod assertions;
mod banned;
mod candidate;
mod contrasting;
mod examine;
mod given;
mod guards;
mod hashes;
mod naming;
mod redundancy;
mod relief;
mod select;
mod shared_state;
mod shrink;
mod words;

use engine::catalog::Probe;
use engine::findings::Fault;
use engine::harness::RunnerPool;
use engine::harness::mutation::MutantId;
pub use engine::harness::observe::{Expected, View};
use engine::harness::runner::Closer;
use engine::search::Search;
use program::{ClassId, MethodId};
use rustc_hash::FxHashSet;

use assertions::Chooser;
pub use banned::Banned;
pub use candidate::Candidate;
pub use contrasting::{shrink_while, steady_test};
use examine::Examined;
pub use given::Given;
pub use naming::assign_names;
pub use shared_state::{Fixture, Handle, Owner, Way, isolate};
pub use shrink::{name_at, usual_construction};
pub use words::{ORDINALS, capitalise, split, words};

/// A case whose last call is under test.
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    /// Its name up to the conditions.
    pub stem: String,
    pub chosen: Candidate,
    /// The exception that the last call throws.
    pub throws: Option<ClassId>,
    /// The instruction that throws it, and its message.
    pub throw_site: Option<(MethodId, u32)>,
    pub message: Option<String>,
    pub checks: Vec<Check>,
    /// The calls after the checks, which end the threads that the test has started.
    pub closers: Vec<Closer>,
    /// Whether a check shows something that the last call changed.
    pub changes_state: bool,
    /// Whether all that it shows is that a mock is left alone.
    pub is_idle: bool,
    /// Whether its source needs every cast and type argument spelled out.
    pub is_explicit: bool,
    /// Whether it stands for all the plain setters, with their getters.
    pub is_round_trip: bool,
    /// Whether it compares floats to their last digit.
    pub is_exact: bool,
    /// Whether it has to fail where its calls do not end.
    pub has_time_limit: bool,
    /// The likely bug whose behaviour it asserts.
    pub pins: Option<Fault>,
}

/// An assertion after the last call.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub view: View,
    pub expected: Expected,
    /// What the view showed before the last call.
    pub before: Option<Expected>,
}

impl Test {
    /// Keeps the checks at some positions. What a captor took goes with its verification.
    pub fn keep_checks(&mut self, is_kept: impl Fn(usize) -> bool) {
        let all = std::mem::take(&mut self.checks).into_iter().enumerate();
        let (kept, gone): (Vec<_>, Vec<_>) = all.partition(|it| is_kept(it.0));
        let is_verification = |it: &Check| matches!(it.view.via[..], [ref only] if matches!(only.probe, Probe::Calls(..)));
        let has_lost_captor = |it: &Check| {
            (gone.iter()).any(|(_, gone)| is_verification(gone) && it.view.is_within(&gone.view))
        };
        self.checks = kept
            .into_iter()
            .map(|it| it.1)
            .filter(|it| !has_lost_captor(it))
            .collect();
    }
}

/// Chooses, shrinks and completes tests for the goals that `kept` leaves uncovered, and for the
/// mutants that it leaves alive, as far as those are not given.
pub fn more_tests<'p>(
    search: &mut Search<'p>,
    (kept, given): (&[Test], &Given),
    banned: &Banned,
) -> Vec<Test> {
    let kept = &Vec::from_iter(kept.iter().cloned().chain(given.as_test()));
    let (subject, pool) = (search.pool.subject, &mut search.pool);
    let mut usual = None;
    let mut prepare = |pool: &mut RunnerPool<'p>, candidates| {
        let shrunk = pool.round(candidates, |runner, candidate| {
            Some(shrink::shrink(subject, runner, candidate, banned))
        });
        let shrunk = Vec::from_iter(shrunk.into_iter().flatten().flatten());
        if usual.is_none() {
            let all = shrunk.iter().chain(kept.iter().map(|it| &it.chosen));
            usual = shrink::usual_construction(&subject.catalog, all);
        }
        let finished = examine::for_each(pool, shrunk, |runner, mut candidate| {
            if let Some(usual) = &usual {
                candidate = shrink::with_construction(subject, runner, (candidate, usual), banned);
            }
            hashes::with_twin(subject, runner, candidate)
        });
        examine::examine(pool, finished)
    };
    let (mut examined, mut lost) = (Vec::<Examined>::new(), FxHashSet::default());
    // A case that is unsteady, hollow or unfit gives way to the next that the search has for its goals.
    for _ in 0..3 {
        let chooser = Chooser::new(subject, &examined);
        let is_good =
            |it: &&Examined| !chooser.is_hollow(it) && !redundancy::is_unfit(&chooser, it);
        let good = examined.iter().filter(is_good);
        let chosen = (good.map(|it| &it.candidate)).chain(kept.iter().map(|it| &it.chosen));
        let covering = select::covering(pool, &search.archive, chosen, banned, &lost);
        lost.extend(covering.iter().map(|it| it.origin.clone()));
        examined.extend(prepare(pool, covering));
    }
    // A case that kills several mutants may not get to assert all that gives them away.
    for shares in [true, false] {
        let chooser = Chooser::new(subject, &examined);
        let telling = examined.iter().filter(|it| !chooser.is_hollow(it));
        let chosen = (telling.map(|it| &it.candidate)).chain(kept.iter().map(|it| &it.chosen));
        let killing = select::killing(pool, &search.archive, chosen, banned, shares);
        examined.extend(prepare(pool, killing));
    }
    examined.extend(guards::within_scopes(pool, &examined));
    let examined = examine::merge_twins(examined);
    let chooser = Chooser::new(subject, &examined);
    let mut needed = redundancy::drop_redundant(&chooser, examined, kept, given);
    let relieved = prepare(pool, relief::relieved(&chooser, &needed));
    if !relieved.is_empty() {
        relief::add_better(&chooser, &mut needed, relieved);
        needed = redundancy::drop_redundant(&chooser, examine::merge_twins(needed), kept, given);
    }
    let mut tests = needed.into_iter().map(|it| chooser.complete(it)).collect();
    accessors::gather(pool, &mut tests, banned);
    tests
}

/// The mutants that these tests kill.
pub fn mutants_killed(tests: &[Test]) -> impl Iterator<Item = MutantId> {
    tests.iter().flat_map(|it| it.chosen.due_mutants())
}
