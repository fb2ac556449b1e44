//! How a suite stands by each of the chosen criteria.

use rustc_hash::FxHashSet;

use crate::explore::Search;
use crate::explore::goals::Criterion;
use crate::report::CriterionReport;
use crate::suite::{self, Test};

pub fn report(search: &Search, tests: &[Test]) -> Vec<CriterionReport> {
    let subject = search.workshop.subject;
    let by_tests = tests.iter().flat_map(|test| &test.chosen.covers);
    let covered: FxHashSet<&u32> = by_tests
        .chain(&search.workshop.initialiser_outcomes)
        .collect();
    let entry = |criterion| {
        let outcomes = (0..).zip(&subject.goals.outcomes);
        let goals: Vec<u32> = outcomes
            .filter(|(_, about)| about.criteria.contains(criterion))
            .map(|it| it.0)
            .collect();
        let (all, covered) = match criterion {
            Criterion::Mutation => (subject.mutants.all.len(), suite::mutants_killed(tests)),
            _ => (
                goals.len(),
                goals.iter().filter(|it| covered.contains(it)).count(),
            ),
        };
        let infeasible = goals
            .iter()
            .filter(|it| search.archive.infeasible.contains(it))
            .count();
        CriterionReport {
            criterion,
            covered,
            infeasible,
            open: all - covered - infeasible,
        }
    };
    subject.criteria.iter().map(entry).collect()
}
