//! Picks few cases that together meet every goal that the search covered.
//!
//! A goal counts only in a case's last call, which is the one that the test asserts on.

use std::cmp::Reverse;
use std::sync::Arc;

use engine::harness::case::Case;
use engine::harness::mutation::{MutantId, Original};
use engine::harness::runner::Mode;
use engine::harness::{RunnerPool, Subject};
use engine::search::archive::Archive;
use sjvm::OutcomeId;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Merit, merits};
use super::examine::{Examined, for_each};
use super::{Expected, Test, assertions};

/// How many other mutants a case that kills one is tried on.
const MAX_SHARED_KILLS: usize = 40;

pub fn covering(
    pool: &mut RunnerPool,
    archive: &Archive,
    kept: &[Test],
    banned: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let mut held: FxHashSet<Merit> = kept
        .iter()
        .flat_map(|test| &test.chosen.merits)
        .copied()
        .collect();
    let mut chosen = for_user_goals(subject, archive, &mut held, banned);
    let mut finds = IndexMap::new();
    for outcome in subject.goals.outcomes.indices() {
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
    let measured = for_each(pool, cases, |runner, case| {
        Some((case, merits(runner, case, u64::MAX)?))
    });
    let mut measured: Vec<_> = measured.into_iter().flatten().collect();
    // What a test that returns can show should not be left to one that throws.
    measured.sort_by_key(|(_, (_, throws))| *throws);
    for (case, (merits, _)) in measured {
        let duties: Vec<Merit> = merits
            .iter()
            .copied()
            .filter(|it| it.matters(subject) && held.insert(*it))
            .collect();
        if !duties.is_empty() {
            chosen.push(Candidate {
                merits,
                ..Candidate::new(case, duties)
            });
        }
    }
    chosen
}

/// Each of the user's goals gets a candidate with no other duty, which can shrink the furthest.
fn for_user_goals(
    subject: &Subject,
    archive: &Archive,
    held: &mut FxHashSet<Merit>,
    banned: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let candidate = |outcome| {
        held.insert(Merit::Reaches(outcome));
        held.insert(Merit::Covers(outcome)).then_some(())?;
        let find = (archive.holders(outcome)).find(|it| !banned.contains(&it.case))?;
        Some(Candidate::new(&find.case, vec![Merit::Covers(outcome)]))
    };
    subject
        .steering
        .goals
        .iter()
        .map(|it| it.outcome)
        .filter_map(candidate)
        .collect()
}

/// Leaves each of the user's goals to the shortest candidate that meets it.
fn keep_shortest(subject: &Subject, examined: &mut [Examined], kept: &[Test]) {
    for goal in &subject.steering.goals {
        let is_goal = |merit: &Merit| merit.outcome() == Some(goal.outcome);
        let is_met = kept.iter().any(|it| it.chosen.duties.iter().any(is_goal));
        let candidates = examined.iter_mut().map(|it| &mut it.candidate);
        let mut meeting: Vec<&mut Candidate> = candidates
            .filter(|it| it.merits.iter().any(is_goal))
            .collect();
        meeting.sort_by_key(|it| (it.case.len(), it.case.weight(&subject.catalog)));
        for other in meeting.into_iter().skip(usize::from(!is_met)) {
            other.merits.retain(|it| !is_goal(it));
        }
    }
}

/// Cases for the mutants that the search killed and the `chosen` candidates do not.
pub fn killing<'a>(
    pool: &mut RunnerPool,
    archive: &Archive,
    chosen: impl Iterator<Item = &'a Candidate>,
    banned: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let mut dead: FxHashSet<MutantId> = chosen
        .flat_map(|it| &it.merits)
        .filter_map(|merit| merit.mutant())
        .collect();
    let is_wanted =
        |mutant: &MutantId| !dead.contains(mutant) && archive.killers[*mutant].is_some();
    let mut cases: IndexMap<&Case, Vec<MutantId>> = IndexMap::new();
    for (mutant, killer) in archive.killers.iter_enumerated() {
        let case = killer.as_ref().map(|it| &it.case);
        if let Some(case) = case.filter(|case| is_wanted(&mutant) && !banned.contains(case)) {
            cases.entry(case).or_default().push(mutant);
        }
    }
    let mut measured = for_each(
        pool,
        cases.into_iter().collect(),
        |runner, (case, mut killed)| {
            let end = runner.run(case, Mode::Concrete);
            let mut others = subject.mutants.reached(runner, 0);
            others.retain(|other| is_wanted(other) && !killed.contains(other));
            others.truncate(MAX_SHARED_KILLS);
            if let Some(mut original) = Original::of_run(runner, case, &end) {
                killed.extend(
                    others
                        .into_iter()
                        .filter(|&it| original.against(runner, &subject.mutants.all[it]).kills()),
                );
            }
            (case, killed)
        },
    );
    measured
        .sort_by_cached_key(|(case, killed)| case.weight(&subject.catalog) / killed.len() as u32);
    let candidate = |(case, killed): (&Case, Vec<MutantId>)| {
        let duties: Vec<Merit> = killed
            .into_iter()
            .filter(|&mutant| dead.insert(mutant))
            .map(Merit::Kills)
            .collect();
        (!duties.is_empty()).then(|| Candidate::new(case, duties))
    };
    measured.into_iter().filter_map(candidate).collect()
}

/// Drops the candidates whose merits the others have too, the heaviest first. Each mutant then
/// becomes the duty of the lightest one that kills it.
pub fn drop_redundant(
    subject: &Subject,
    mut examined: Vec<Examined>,
    kept: &[Test],
) -> Vec<Examined> {
    keep_shortest(subject, &mut examined, kept);
    let mut holders: FxHashMap<Merit, usize> = FxHashMap::default();
    let mut coverers: FxHashMap<OutcomeId, usize> = FxHashMap::default();
    let candidates = examined.iter().map(|it| &it.candidate);
    for candidate in candidates.chain(kept.iter().map(|test| &test.chosen)) {
        for &merit in &candidate.merits {
            *holders.entry(merit).or_default() += 1;
        }
        for &outcome in &candidate.covers {
            *coverers.entry(outcome).or_default() += 1;
        }
    }
    let is_mute = |it: &Examined| {
        let views = assertions::plain_views(subject, it).0;
        it.sight.throws.is_none()
            && views
                .iter()
                .all(|&view| it.sight.after[view] == Some(Expected::NotNull))
    };
    examined.sort_by_cached_key(|it| {
        (
            is_mute(it),
            Reverse(it.candidate.case.weight(&subject.catalog)),
        )
    });
    examined.retain(|examined| {
        let Candidate { merits, covers, .. } = &examined.candidate;
        // A call with nothing to assert is as well tested by being another test's set-up.
        let is_mute = is_mute(examined);
        let is_set_up = |merit: &Merit| match *merit {
            Merit::Calls(_) => true,
            _ => merit
                .outcome()
                .filter(|&it| !subject.steering.is_goal(it))
                .is_some_and(|outcome| coverers.get(&outcome).is_some_and(|&count| count > 1)),
        };
        let is_needed = merits.iter().any(|merit| {
            merit.matters(subject) && holders[merit] == 1 && !(is_mute && is_set_up(merit))
        });
        if !is_needed {
            merits
                .iter()
                .for_each(|merit| *holders.entry(*merit).or_default() -= 1);
            covers
                .iter()
                .for_each(|outcome| *coverers.entry(*outcome).or_default() -= 1);
        }
        is_needed
    });
    examined.reverse();
    let mut assigned: FxHashSet<Merit> = kept
        .iter()
        .flat_map(|test| &test.chosen.duties)
        .copied()
        .collect();
    for Examined { candidate, .. } in &mut examined {
        let Candidate { merits, duties, .. } = candidate;
        let is_own = |merit: &Merit| match merit {
            Merit::Kills(_) => assigned.insert(*merit),
            _ => merit.matters(subject) && (holders[merit] == 1 || duties.contains(merit)),
        };
        *duties = merits.iter().copied().filter(is_own).collect();
    }
    examined
}
