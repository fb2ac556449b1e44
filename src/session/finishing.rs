//! Foresees how long the stages after the search will take, so that the search can leave them time.
//!
//! Only a deadline depends on this. The figures were measured on two cores.

use std::sync::Arc;
use std::time::Duration;

use engine::search::Search;
use itertools::Itertools;

/// So much may come on top of the budget. The rest of five seconds is for a slower machine, and for
/// a second check after a test has failed.
const GRACE: Duration = Duration::from_secs(3);
const ANY_SUITE: Duration = Duration::from_millis(500);
/// Polishing a test, compiling it, and running it in each pass.
const TEST: Duration = Duration::from_millis(10);
/// A case runs dozens of times while it is shrunk, examined and isolated.
const NANOSECONDS_PER_CASE_STEP: u64 = 500;
/// Each of the other worlds runs the initialisers again, and so does the last replay. Their heaps
/// take time to free, too.
const NANOSECONDS_PER_INITIALISER_STEP: u64 = 25;

/// In each pass of the check, Mockito rewrites every mocked type and each of their supertypes.
const MOCKED_TYPE: Duration = Duration::from_millis(90);
const REWRITTEN_METHOD: Duration = Duration::from_micros(1000);
/// It also overrides all the methods of each abstract one.
const OVERRIDDEN_METHOD: Duration = Duration::from_micros(1200);

#[derive(Debug, Default)]
pub struct Finishing {
    cases: u32,
    case_steps: u64,
    mocked_types: u32,
    rewritten_methods: u32,
    overridden_methods: u32,
    initialiser_steps: u64,
}

impl Finishing {
    /// For a suite of the cases that cover a goal by now.
    pub fn of(search: &Search) -> Self {
        let subject = search.pool.subject;
        let (program, catalog) = (subject.program, &subject.catalog);
        let outcomes = subject.goals.outcomes.iter_enumerated();
        let goals = outcomes.filter(|it| it.1.is_goal);
        let finds = goals.filter_map(|(goal, _)| search.archive.covering(goal));
        let finds = finds.unique_by(|it| Arc::as_ptr(it)).collect_vec();
        let calls = finds.iter().flat_map(|it| &it.case.steps).map(|it| it.call);
        let made = calls.filter_map(|it| catalog.invokable(it).result);
        let wired = catalog.wiring.iter().flat_map(|it| &it.collaborators);
        let types = made.chain(wired.map(|it| it.ty)).map(|it| catalog.ty(it));
        let mocked = types.filter(|it| it.mock.is_some()).map(|it| it.class);
        let mocked = mocked.unique().collect_vec();
        let owners = |&class| program.supertypes(class).map(|it| it.id);
        let methods = |class| program.methods_of(class).count() as u32;
        let extended = mocked
            .iter()
            .filter(|&&it| program.class(it).flags.is_abstract());
        Self {
            cases: finds.len() as u32,
            case_steps: finds.iter().map(|it| it.spent).sum(),
            mocked_types: mocked.len() as u32,
            rewritten_methods: mocked.iter().flat_map(owners).unique().map(methods).sum(),
            overridden_methods: extended.flat_map(owners).map(methods).sum(),
            initialiser_steps: search.pool.initialiser_work,
        }
    }

    /// What is left of a budget for the search: at least half.
    pub fn search_time(&self, budget: Duration) -> Duration {
        let replays = NANOSECONDS_PER_INITIALISER_STEP * self.initialiser_steps
            + NANOSECONDS_PER_CASE_STEP * self.case_steps;
        let mocks = MOCKED_TYPE * self.mocked_types
            + REWRITTEN_METHOD * self.rewritten_methods
            + OVERRIDDEN_METHOD * self.overridden_methods;
        let suite = ANY_SUITE + TEST * self.cases;
        let all = suite + mocks + Duration::from_nanos(replays);
        budget - all.saturating_sub(GRACE).min(budget / 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_check_shortens_the_search_and_by_half_at_most() {
        let search_time = |cases, mocked_types| {
            let finishing = Finishing {
                cases,
                mocked_types,
                ..Finishing::default()
            };
            finishing.search_time(Duration::from_secs(10)).as_millis()
        };
        assert_eq!(search_time(50, 5), 10_000);
        assert_eq!(search_time(350, 0), 9_000);
        assert_eq!(search_time(0, 50), 8_000);
        assert_eq!(search_time(50, 200), 5_000);
    }
}
