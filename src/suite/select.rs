//! Picks few cases that together meet every goal that the search covered.
//!
//! A goal counts only in a case's last call, which is the one that the test asserts on.

use std::cmp::Reverse;
use std::sync::Arc;

use engine::catalog::InvokableId;
use engine::goals::{Criteria, Criterion};
use engine::harness::case::Case;
use engine::harness::mutation::MutantId;
use engine::harness::runner::{Mode, Runner};
use engine::harness::{RunnerPool, Subject};
use engine::search::archive::{Archive, Find};
use indexmap::IndexMap;
use itertools::Itertools;
use program::analysis::accessors::field_read_by;
use program::analysis::mutants::Family;
use rustc_hash::FxHashSet;

use super::Test;
use super::assertions::Chooser;
use super::candidate::{Candidate, Merit, killer, merits};
use super::examine::{Examined, for_each};

/// How many other mutants a case that kills one is tried on.
const MAX_SHARED_KILLS: usize = 40;
/// Slips mostly choose what the other tests assert. So many cases may be there for slips alone.
const MAX_FOR_SLIPS: usize = 8;

pub fn covering(
    pool: &mut RunnerPool,
    archive: &Archive,
    kept: &[Test],
    banned: &FxHashSet<Case>,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let mut held = FxHashSet::from_iter(kept.iter().flat_map(|it| it.chosen.merits.clone()));
    let suspects = suspect_scopes(subject, banned);
    let form = |find: &Arc<Find>| find.case.without(&suspects);
    let best = |it| {
        archive
            .holders(it)
            .map(form)
            .find(|it| !banned.contains(it))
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

/// The calls that open the scopes of tests that had to go. Those may be why, so replacements do without.
fn suspect_scopes(subject: &Subject, banned: &FxHashSet<Case>) -> FxHashSet<InvokableId> {
    let steps = banned
        .iter()
        .flat_map(|case| (0..case.len()).map(move |at| (case, at)));
    let scopes = steps.filter(|(case, at)| case.opens_scope(&subject.catalog, *at));
    scopes.map(|(case, at)| case.steps[at].call).collect()
}

/// Leaves each of the user's goals to the shortest candidate that meets it.
fn keep_shortest(subject: &Subject, examined: &mut [Examined], kept: &[Test]) {
    for goal in &subject.steering.goals {
        let is_goal = |merit: &Merit| merit.outcome() == Some(goal.outcome);
        let is_met = kept.iter().any(|it| it.chosen.duties.iter().any(is_goal));
        let candidates = examined.iter_mut().map(|it| &mut it.candidate);
        let mut meeting = Vec::from_iter(candidates.filter(|it| it.merits.iter().any(is_goal)));
        meeting.sort_by_key(|it| (it.case.len(), it.case.weight(&subject.catalog)));
        for other in meeting.into_iter().skip(usize::from(!is_met)) {
            other.merits.retain(|it| !is_goal(it));
        }
    }
}

/// Cases for the mutants that the search killed and the `chosen` candidates do not. If it `shares`,
/// a case stands for all the mutants in its last call. Otherwise each mutant gets its own.
pub fn killing<'a>(
    pool: &mut RunnerPool,
    archive: &Archive,
    chosen: impl Iterator<Item = &'a Candidate>,
    banned: &FxHashSet<Case>,
    shares: bool,
) -> Vec<Candidate> {
    let subject = pool.subject;
    let merits = chosen.flat_map(|it| &it.merits);
    let mut dead: FxHashSet<MutantId> = merits.filter_map(|it| it.mutant()).collect();
    let is_wanted =
        |mutant: &MutantId| !dead.contains(mutant) && archive.killers[*mutant].is_some();
    let mut cases: IndexMap<(&Case, Option<MutantId>), Vec<MutantId>> = IndexMap::new();
    let suspects = suspect_scopes(subject, banned);
    let is_allowed = |case: &Case| {
        !banned.contains(case) && case.steps.iter().all(|it| !suspects.contains(&it.call))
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
    let mut room = 0..MAX_FOR_SLIPS;
    let is_slip = |it: MutantId| subject.mutants.all[it].family == Family::Slip;
    let has_room = |it: &Candidate| !it.due_mutants().all(is_slip) || room.next().is_some();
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

/// Whether an outcome is worth a test that asserts nothing: a branch, or what the user has asked for.
fn excuses_hollow_test(subject: &Subject, merit: Merit) -> bool {
    let Merit::Covers(outcome) = merit else {
        return merit
            .outcome()
            .is_some_and(|it| subject.steering.is_goal(it));
    };
    let about = &subject.goals.outcomes[outcome];
    let is_asked_for =
        |it| !Criteria::default().contains(it) || !subject.criteria.contains(Criterion::Branch);
    merit.matters(subject)
        && (about.is_counted
            || subject.steering.is_goal(outcome)
            || about.criteria.iter().any(is_asked_for))
}

/// Drops the candidates whose merits the others have too: first the hollow ones, then those of
/// plain getters, then the heaviest. Each mutant then becomes the duty of the lightest one that kills it.
pub fn drop_redundant(
    chooser: &Chooser,
    mut examined: Vec<Examined>,
    kept: &[Test],
) -> Vec<Examined> {
    let subject = chooser.subject;
    keep_shortest(subject, &mut examined, kept);
    let weight = |it: &Examined| it.candidate.case.weight(&subject.catalog);
    let is_getter = |it: &Examined| {
        let method = it
            .candidate
            .case
            .steps
            .last()
            .and_then(|it| subject.catalog.invokable(it.call).method());
        method.is_some_and(|it| field_read_by(subject.program, it).is_some())
    };
    examined.sort_by_cached_key(|it| {
        (
            !chooser.is_hollow(it),
            !it.is_accident,
            !is_getter(it),
            Reverse(weight(it)),
        )
    });
    let hollow = examined.partition_point(|it| chooser.is_hollow(it));
    // A class of which nothing can be observed is still run.
    let has_other = hollow < examined.len() || !kept.is_empty();
    for it in examined[..hollow].iter_mut().filter(|_| has_other) {
        it.candidate
            .merits
            .retain(|&it| excuses_hollow_test(subject, it));
    }
    let new = examined.iter().map(|it| &it.candidate);
    let all = new.chain(kept.iter().map(|it| &it.chosen));
    let mut holders = all.clone().flat_map(|it| it.merits.clone()).counts();
    let mut coverers = all.flat_map(|it| it.covers.clone()).counts();
    let mut are_hollow = (0..).map(|at| at < hollow);
    examined.retain(|examined| {
        let Candidate { merits, covers, .. } = &examined.candidate;
        // A call with nothing to assert is as well tested by being another test's set-up.
        let is_hollow = are_hollow.next() == Some(true);
        let is_shared = |outcome| coverers.get(&outcome).is_some_and(|&count| count > 1);
        let is_set_up = |merit: &Merit| match merit.outcome() {
            Some(it) => !subject.steering.is_goal(it) && is_shared(it),
            None => matches!(merit, Merit::Calls(_)),
        };
        let is_sole = |merit: &Merit| {
            merit.matters(subject) && holders[merit] == 1 && !(is_hollow && is_set_up(merit))
        };
        let is_last_cover =
            |&it: &_| !is_shared(it) && excuses_hollow_test(subject, Merit::Covers(it));
        let is_needed = merits.iter().any(is_sole) || covers.iter().any(is_last_cover);
        if !is_needed {
            for &merit in merits {
                *holders.entry(merit).or_default() -= 1;
            }
            for &outcome in covers {
                *coverers.entry(outcome).or_default() -= 1;
            }
        }
        is_needed
    });
    examined.reverse();
    let mut assigned = FxHashSet::from_iter(kept.iter().flat_map(|it| it.chosen.due_mutants()));
    for Examined { candidate, .. } in &mut examined {
        let Candidate { merits, duties, .. } = candidate;
        let is_own = |merit: &Merit| match merit {
            Merit::Kills(mutant) => assigned.insert(*mutant),
            _ => merit.matters(subject) && (holders[merit] == 1 || duties.contains(merit)),
        };
        *duties = merits.iter().copied().filter(is_own).collect();
    }
    examined
}
