//! How a suite stands by each of the chosen criteria.

use engine::goals::Criterion;
use engine::search::Search;
use engine::search::archive::Status;
use rustc_hash::FxHashSet;
use sjvm::OutcomeId;

use super::{Others, Replay};
use crate::report::CriterionReport;
use crate::suite::Test;

pub fn report(
    search: &Search,
    (tests, others): (&[Test], &Others),
    replay: &Replay,
) -> Vec<CriterionReport> {
    let subject = search.pool.subject;
    let by_tests = tests.iter().flat_map(|test| &test.chosen.covers);
    let by_tests: FxHashSet<&OutcomeId> = by_tests.chain(others.covers()).collect();
    let is_claimed = |it: OutcomeId| {
        by_tests.contains(&it) || search.archive.is_given(it) && replay.ran_in_initialiser(it)
    };
    let is_covered = |it: &&OutcomeId| replay.covers(**it).unwrap_or_else(|| is_claimed(**it));
    let entry = |criterion| {
        let mut goals = Vec::from_iter(subject.goals.outcomes.indices());
        goals.retain(|&it| subject.goals.outcomes[it].criteria.contains(criterion));
        let (all, covered) = match criterion {
            Criterion::Mutation => (subject.mutants.all.len(), others.killed.len()),
            _ => (goals.len(), goals.iter().filter(is_covered).count()),
        };
        let proved = (goals.iter()).filter(|it| search.archive.status(**it) == Status::Infeasible);
        let infeasible = proved.filter(|it| !is_covered(it)).count();
        CriterionReport {
            criterion,
            covered,
            infeasible,
            open: all - covered - infeasible,
        }
    };
    subject.criteria.iter().map(entry).collect()
}
