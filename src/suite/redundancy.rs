//! Drops the candidates that a suite can do without.

use std::cmp::Reverse;
use std::collections::HashMap;

use engine::goals::{Criteria, Criterion};
use engine::harness::Subject;
use itertools::Itertools;
use program::Insn;
use program::analysis::accessors::field_read_by;
use rustc_hash::FxHashSet;
use sjvm::OutcomeId;

use super::assertions::Chooser;
use super::candidate::{Candidate, Merit};
use super::examine::Examined;
use super::shrink::{has_far_date, has_odd_calendar};
use super::{Given, Test};

/// What a test weighs besides its steps: its name, and what it asserts.
const FRAME: u32 = 80;

/// How many tests have each merit, and how many cover each outcome in any of their calls.
struct Tally<'a, 'p> {
    subject: &'a Subject<'p>,
    holders: HashMap<Merit, usize>,
    coverers: HashMap<OutcomeId, usize>,
}

/// Drops the candidates whose merits the others have too: first the hollow ones, then the outdone, then those of plain
/// getters, then those that do the least for their weight. Each mutant then becomes the duty of the
/// best one that kills it.
pub fn drop_redundant(
    chooser: &Chooser,
    mut examined: Vec<Examined>,
    kept: &[Test],
    given: &Given,
) -> Vec<Examined> {
    let subject = chooser.subject;
    keep_shortest(subject, &mut examined, kept);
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
        let (is_hollow, weight) = (
            chooser.is_hollow(it),
            it.candidate.case.weight(&subject.catalog),
        );
        let merits = it
            .candidate
            .merits
            .iter()
            .filter(|it| !is_hollow && it.matters(subject))
            .count();
        let worth = 1000 * merits as u32 / (FRAME + weight);
        (
            !is_hollow,
            !it.is_accident,
            !it.is_outdone,
            !it.is_muddled(),
            !is_getter(it),
            worth,
            Reverse(weight),
        )
    });
    if !examined.iter().all(|it| is_unfit(chooser, it)) {
        examined.retain(|it| !is_unfit(chooser, it));
    }
    let hollow = examined.partition_point(|it| chooser.is_hollow(it));
    // A class of which nothing can be observed is still run.
    let has_other = hollow < examined.len() || !kept.is_empty();
    for it in examined[..hollow].iter_mut().filter(|_| has_other) {
        it.candidate
            .merits
            .retain(|&it| excuses_hollow_test(subject, it));
    }
    let all = examined
        .iter()
        .map(|it| &it.candidate)
        .chain(kept.iter().map(|it| &it.chosen));
    let mut tally = Tally {
        subject,
        holders: all.clone().flat_map(|it| it.merits.clone()).counts(),
        coverers: all.flat_map(|it| it.covers.clone()).counts(),
    };
    let mut are_hollow = (0..).map(|at| at < hollow);
    examined.retain(|it| {
        let is_hollow = are_hollow.next() == Some(true);
        // A call with nothing to assert is as well tested by being another test's set-up.
        let counts = |tally: &Tally, merit| !(is_hollow && tally.is_set_up(merit));
        let is_needed = tally.is_needed(&it.candidate, counts);
        if !is_needed {
            tally.remove(&it.candidate);
        }
        is_needed
    });
    let is_more = |_: &Tally, merit: Merit| !merit.is_slip(subject);
    let mut for_slips = examined
        .iter()
        .filter(|it| !tally.is_needed(&it.candidate, is_more))
        .count();
    examined.retain(|it| {
        let is_spare =
            for_slips > given.room_for_slips() && !tally.is_needed(&it.candidate, is_more);
        if is_spare {
            for_slips -= 1;
            tally.remove(&it.candidate);
        }
        !is_spare
    });
    examined.reverse();
    for Examined { candidate, .. } in &mut examined {
        let Candidate { merits, duties, .. } = candidate;
        let is_own = |merit: &Merit| {
            merit.mutant().is_none()
                && merit.matters(subject)
                && (tally.holders[merit] == 1 || duties.contains(merit))
        };
        *duties = merits.iter().copied().filter(is_own).collect();
    }
    assign_mutants(chooser, &mut examined, kept);
    examined
}

/// Whether it is not even kept as the sole cover of a branch.
pub fn is_unfit(chooser: &Chooser, it: &Examined) -> bool {
    let subject = chooser.subject;
    let mut outcomes = it.candidate.due_outcomes();
    (is_contrived(chooser, it) || is_mishap(subject, it))
        && !outcomes.any(|it| is_asked_for(subject, it))
}

/// No person would write it, for what little it adds.
fn is_contrived(chooser: &Chooser, it: &Examined) -> bool {
    let (subject, candidate) = (chooser.subject, &it.candidate);
    let is_for_branch = candidate
        .due_outcomes()
        .any(|it| subject.goals.outcomes[it].is_counted);
    let is_for_mutants = candidate.due_outcomes().next().is_none();
    has_odd_calendar(&subject.catalog, &candidate.case)
        || (has_far_date(&subject.catalog, &candidate.case)
            && (is_for_mutants || chooser.is_hollow(it)))
        || (!is_for_branch && chooser.only_lets_through(it))
        || (is_for_mutants && it.is_muddled())
}

/// A mock's default that the code trips over is nobody's behaviour, nor is a pause that the JDK refuses.
fn is_mishap(subject: &Subject, examined: &Examined) -> bool {
    let (program, candidate) = (subject.program, &examined.candidate);
    let is_elsewhere =
        examined
            .sight
            .throws
            .zip(examined.throw_site)
            .is_some_and(|(class, (method, insn))| {
                let callee = match program.insns(method).get(insn as usize) {
                    Some(Insn::Invoke { method, .. }) => &method.name,
                    _ => &program.method(method).name,
                };
                match &*program.class(class).name {
                    "java/lang/ArithmeticException" => {
                        !subject.catalog.nest.contains(&program.method(method).class)
                    }
                    "java/lang/IllegalArgumentException" => callee == "sleep",
                    _ => false,
                }
            });
    (examined.is_accident || is_elsewhere) && candidate.case.has_mock(&subject.catalog)
}

/// A mutant goes to a test that needs no further assertion for it. Or else to one whose last call
/// gets to it and returns, since what a test asserts should be what that call is for.
fn assign_mutants(chooser: &Chooser, examined: &mut [Examined], kept: &[Test]) {
    let mut offers = Vec::new();
    for (at, it) in examined.iter().enumerate() {
        let noticed = chooser.noticed_anyway(it);
        for mutant in it.candidate.merits.iter().filter_map(|it| it.mutant()) {
            let is_aside = (!it.own_mutants.contains(&mutant), it.sight.throws.is_some());
            offers.push((!noticed.contains(&mutant), is_aside, at, mutant));
        }
    }
    offers.sort();
    let mut assigned = FxHashSet::from_iter(kept.iter().flat_map(|it| it.chosen.due_mutants()));
    for (.., at, mutant) in offers.into_iter().filter(|it| assigned.insert(it.3)) {
        examined[at].candidate.duties.push(Merit::Kills(mutant));
    }
}

impl Tally<'_, '_> {
    fn is_shared(&self, outcome: OutcomeId) -> bool {
        self.coverers.get(&outcome).is_some_and(|&count| count > 1)
    }

    fn is_set_up(&self, merit: Merit) -> bool {
        match merit.outcome() {
            Some(it) => !self.subject.steering.is_goal(it) && self.is_shared(it),
            None => matches!(merit, Merit::Calls(_)),
        }
    }

    /// Whether it alone has a merit that `counts`, or alone covers a branch.
    fn is_needed(&self, candidate: &Candidate, counts: impl Fn(&Self, Merit) -> bool) -> bool {
        let is_sole =
            |&it: &Merit| it.matters(self.subject) && self.holders[&it] == 1 && counts(self, it);
        let is_last_cover = |&it: &OutcomeId| {
            !self.is_shared(it) && excuses_hollow_test(self.subject, Merit::Covers(it))
        };
        candidate.merits.iter().any(is_sole) || candidate.covers.iter().any(is_last_cover)
    }

    fn remove(&mut self, candidate: &Candidate) {
        for &merit in &candidate.merits {
            *self.holders.entry(merit).or_default() -= 1;
        }
        for &outcome in &candidate.covers {
            *self.coverers.entry(outcome).or_default() -= 1;
        }
    }
}

/// Whether an outcome is worth a test that asserts nothing: a branch, or what the user has asked for.
fn excuses_hollow_test(subject: &Subject, merit: Merit) -> bool {
    let Merit::Covers(outcome) = merit else {
        return merit
            .outcome()
            .is_some_and(|it| subject.steering.is_goal(it));
    };
    merit.matters(subject)
        && (subject.goals.outcomes[outcome].is_counted || is_asked_for(subject, outcome))
}

/// By a goal, or by a criterion that is no default.
fn is_asked_for(subject: &Subject, outcome: OutcomeId) -> bool {
    let is_chosen =
        |it| !Criteria::default().contains(it) || !subject.criteria.contains(Criterion::Branch);
    subject.steering.is_goal(outcome)
        || subject.goals.outcomes[outcome]
            .criteria
            .iter()
            .any(is_chosen)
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
