//! Picks few cases that together meet every goal that the search covered.
//!
//! A goal counts only in a case's last call, which is the one that the test asserts on.

use std::sync::Arc;

use engine::harness::case::Case;
use engine::harness::mutation::MutantId;
use engine::harness::runner::{Mode, Runner};
use engine::harness::{RunnerPool, Subject};
use engine::search::archive::{Archive, Find};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Banned;
use super::candidate::{Candidate, MAX_FOR_SLIPS, Merit, killer, merits};
use super::examine::for_each;

/// How many other mutants a case that kills one is tried on.
const MAX_SHARED_KILLS: usize = 40;

/// Cases for the goals that the `chosen` candidates leave, other than those `tried` already.
pub fn covering<'a>(
    pool: &mut RunnerPool,
    archive: &Archive,
    chosen: impl Iterator<Item = &'a Candidate>,
    banned: &Banned,
    tried: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let mut held = FxHashSet::from_iter(chosen.flat_map(|it| it.merits.clone()));
    let form = |find: &Arc<Find>| find.case.without(&banned.scopes);
    let best = |it| {
        archive
            .holders(it)
            .map(form)
            .filter(|it| !banned.contains(it) && !tried.contains(it))
            .min_by_key(|it| banned.suspects_in(it))
    };
    let mut chosen = Vec::new();
    // Each of the user's goals gets a candidate with no other duty, which can shrink the furthest.
    for goal in &subject.steering.goals {
        let duty = Merit::Covers(goal.outcome);
        held.insert(Merit::Reaches(goal.outcome));
        if held.insert(duty) {
            chosen.extend(best(goal.outcome).map(|it| Candidate::new(&it, vec![duty])));
        }
    }
    let is_open = |merit: Merit| merit.matters(subject) && !held.contains(&merit);
    let open = (subject.goals.outcomes.indices()).filter(|&it| is_open(Merit::Covers(it)));
    let mut cases = open.filter_map(best).unique().collect_vec();
    cases.sort_by_key(|case| case.weight(&subject.catalog));
    let measured = for_each(pool, cases, |runner, case| {
        merits(runner, &case, u64::MAX).map(|merits| (case, merits))
    });
    let mut measured: Vec<_> = measured.into_iter().flatten().collect();
    // What a test that returns can show should not be left to one that throws.
    measured.sort_by_key(|(_, (_, end))| end.throws());
    for (case, (merits, _)) in measured {
        let mut duties = merits.clone();
        duties.retain(|it| it.matters(subject) && held.insert(*it));
        if !duties.is_empty() {
            chosen.push(Candidate {
                merits,
                ..Candidate::new(&case, duties)
            });
        }
    }
    chosen
}

/// Cases for the mutants that the search killed and the `chosen` candidates do not. If it `shares`,
/// a case stands for all the mutants in its last call. Otherwise each mutant gets its own.
pub fn killing<'a>(
    pool: &mut RunnerPool,
    archive: &Archive,
    chosen: impl Iterator<Item = &'a Candidate>,
    banned: &Banned,
    shares: bool,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let merits = chosen.flat_map(|it| &it.merits);
    let mut dead: FxHashSet<MutantId> = merits.filter_map(|it| it.mutant()).collect();
    let is_wanted =
        |mutant: &MutantId| !dead.contains(mutant) && archive.killers[*mutant].is_some();
    let mut cases: IndexMap<(&Case, Option<MutantId>), Vec<MutantId>> = IndexMap::new();
    let is_allowed = |case: &Case| {
        !banned.contains(case)
            && case
                .steps
                .iter()
                .all(|it| !banned.scopes.contains(&it.call))
    };
    for (mutant, killer) in archive.killers.iter_enumerated() {
        let case = killer.as_ref().map(|it| &it.case);
        if let Some(case) = case.filter(|case| is_wanted(&mutant) && is_allowed(case)) {
            cases
                .entry((case, (!shares).then_some(mutant)))
                .or_default()
                .push(mutant);
        }
    }
    let mut measured = for_each(
        pool,
        Vec::from_iter(cases),
        |runner, ((case, own), mut killed)| {
            if let Some(mutant) = own {
                return (
                    shortest_killing_prefix(subject, runner, case, mutant),
                    killed,
                );
            }
            let end = runner.run(case, Mode::Concrete);
            let mut others = subject.mutants.reached(runner, case.len() - 1);
            killed.retain(|it| others.contains(it));
            others.retain(|other| is_wanted(other) && !killed.contains(other));
            others.truncate(MAX_SHARED_KILLS);
            let mut kills = killer(subject, runner, (case, end));
            killed.extend(others.into_iter().filter(|&it| kills(it)));
            (case.clone(), killed)
        },
    );
    measured.retain(|it| !it.1.is_empty());
    measured
        .sort_by_cached_key(|(case, killed)| case.weight(&subject.catalog) / killed.len() as u32);
    let candidate = |(case, killed): (Case, Vec<MutantId>)| {
        let new = killed.into_iter().filter(|&it| dead.insert(it));
        let duties = new.map(Merit::Kills).collect_vec();
        (!duties.is_empty()).then(|| Candidate::new(&case, duties))
    };
    // Many turn out to be one test, or to show nothing that may be asserted.
    let mut room = 0..2 * MAX_FOR_SLIPS;
    let has_room =
        |it: &Candidate| !it.duties.iter().all(|it| it.is_slip(subject)) || room.next().is_some();
    measured
        .into_iter()
        .filter_map(candidate)
        .filter(has_room)
        .collect()
}

fn shortest_killing_prefix<'p>(
    subject: &'p Subject<'p>,
    runner: &mut Runner<'p>,
    case: &Case,
    mutant: MutantId,
) -> Case {
    let kills = |prefix: &Case| {
        let end = runner.run(prefix, Mode::Concrete);
        runner.executed().len() == prefix.len()
            && subject.mutants.reached(runner, 0).contains(&mutant)
            && prefix.is_printable(subject.program, &subject.catalog)
            && killer(subject, runner, (prefix, end))(mutant)
    };
    (1..case.len())
        .map(|it| case.prefix(it))
        .find(kills)
        .unwrap_or(case.clone())
}
