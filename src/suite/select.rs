//! Picks few cases that together meet every goal that the search covered.
//!
//! A goal counts only in a case's last call, which is the one that the test asserts on.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Test;
use crate::analysis::catalog::Role;
use crate::explore::archive::Archive;
use crate::explore::case::Case;
use crate::explore::runner::{End, Mode, Runner};
use crate::explore::{Subject, Workshop};
use crate::program::MethodId;

/// A reason to have a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Merit {
    Covers(u32),
    /// Gets to an outcome, though an exception may then keep a coverage tool from seeing it.
    Reaches(u32),
    /// Calls a method under test directly, and sees it return.
    Calls(MethodId),
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub case: Case,
    /// The case as the search found it.
    pub origin: Case,
    pub merits: Vec<Merit>,
    /// The merits that no other test has to have.
    pub duties: Vec<Merit>,
    /// The outcomes that any of its calls covers.
    pub covers: Vec<u32>,
}

/// Runs a case, and returns what its last call achieves and whether it throws. `None` if it does
/// not get that far.
pub fn merits(runner: &mut Runner, case: &Case, allowance: u64) -> Option<(Vec<Merit>, bool)> {
    let throws = match runner.run_within(case, Mode::Concrete, allowance) {
        End::Returned => false,
        End::Threw(..) if runner.executed().len() == case.len() => true,
        _ => return None,
    };
    let mut merits = Vec::new();
    for &(outcome, tally) in runner.tallies(case.len().checked_sub(1)?) {
        merits.extend((tally.hits > tally.voided).then_some(Merit::Covers(outcome)));
        merits.extend((tally.hits > 0).then_some(Merit::Reaches(outcome)));
    }
    let last = runner.catalog.invokable(case.steps.last()?.call);
    merits.extend(
        last.method()
            .filter(|_| !throws && last.role == Role::Target)
            .map(Merit::Calls),
    );
    Some((merits, throws))
}

impl Merit {
    pub fn outcome(self) -> Option<u32> {
        match self {
            Self::Covers(outcome) | Self::Reaches(outcome) => Some(outcome),
            Self::Calls(_) => None,
        }
    }

    fn matters(self, subject: &Subject) -> bool {
        self.outcome().is_none_or(|outcome| {
            let about = &subject.goals.outcomes[outcome as usize];
            about.is_goal || about.is_counted
        })
    }
}

pub fn choose(
    workshop: &mut Workshop,
    archive: &Archive,
    kept: &[Test],
    banned: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let subject = workshop.subject;
    let mut held: FxHashSet<Merit> = kept
        .iter()
        .flat_map(|test| &test.chosen.merits)
        .copied()
        .collect();
    let mut finds = IndexMap::new();
    for outcome in 0..subject.goals.outcomes.len() as u32 {
        let merit = Merit::Covers(outcome);
        if merit.matters(subject) && !held.contains(&merit) {
            let best = archive
                .holders(outcome)
                .find(|find| !banned.contains(&find.case));
            finds.extend(best.map(|find| (Arc::as_ptr(find), find)));
        }
    }
    let mut cases: Vec<&Case> = finds.values().map(|find| &find.case).collect();
    cases.sort_by_key(|case| case.weight(&subject.catalog));
    let measured = workshop.round(cases.chunks(16).collect(), |runner, cases| {
        Some(
            cases
                .iter()
                .map(|&case| (case, merits(runner, case, u64::MAX)))
                .collect::<Vec<_>>(),
        )
    });
    let mut measured: Vec<_> = (measured.into_iter().flatten().flatten())
        .filter_map(|(case, run)| Some((case, run?)))
        .collect();
    // What a test that returns can show should not be left to one that throws.
    measured.sort_by_key(|(_, (_, throws))| *throws);
    let mut chosen = Vec::new();
    for (case, (merits, _)) in measured {
        let duties: Vec<Merit> = merits
            .iter()
            .copied()
            .filter(|it| it.matters(subject) && held.insert(*it))
            .collect();
        if !duties.is_empty() {
            chosen.push(Candidate {
                case: case.clone(),
                origin: case.clone(),
                merits,
                duties,
                covers: Vec::new(),
            });
        }
    }
    chosen
}

/// Drops the candidates whose merits all the others have too, the heaviest first. Those that stay
/// get as duties the merits that only they have.
pub fn drop_redundant(
    subject: &Subject,
    mut candidates: Vec<Candidate>,
    kept: &[Test],
) -> Vec<Candidate> {
    let mut holders: FxHashMap<Merit, usize> = FxHashMap::default();
    for merit in candidates
        .iter()
        .chain(kept.iter().map(|test| &test.chosen))
        .flat_map(|it| &it.merits)
    {
        *holders.entry(*merit).or_default() += 1;
    }
    candidates.sort_by_key(|it| std::cmp::Reverse(it.case.weight(&subject.catalog)));
    candidates.retain(|candidate| {
        let is_needed = candidate
            .merits
            .iter()
            .any(|merit| merit.matters(subject) && holders[merit] == 1);
        for merit in candidate.merits.iter().filter(|_| !is_needed) {
            holders.entry(*merit).and_modify(|count| *count -= 1);
        }
        is_needed
    });
    for candidate in &mut candidates {
        let unique = candidate
            .merits
            .iter()
            .filter(|merit| merit.matters(subject) && holders[merit] == 1);
        candidate.duties = unique
            .chain(&candidate.duties)
            .copied()
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect();
    }
    candidates.reverse();
    candidates
}
