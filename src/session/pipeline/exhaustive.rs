//! Runs an exhaustive search to its end, or to the end of its budget.

use std::time::Instant;

use engine::search::Search;
use engine::search::exhaustive::{self, Exhaustive, Extent};

use super::{SURE_ROUNDS, Settings};
use crate::report::ExhaustiveReport;
use crate::report::terminal::Progress;

pub fn run(
    search: &mut Search,
    extent: &Extent,
    (started, settings): (Instant, &Settings),
    progress: &Progress,
) -> ExhaustiveReport {
    let searching = Instant::now();
    let subject = search.pool.subject;
    let mut exhaustive = Exhaustive::new(subject, &settings.search, extent);
    // One round can be all of this search, so none is sure to end.
    settings.budget.spend(started, 0, search, |search| {
        (!exhaustive.is_finished()).then_some(())?;
        let covered = search.branches_covered();
        progress.searching(exhaustive.progress(), covered, subject.goals.branch_count());
        exhaustive.round(search)
    });
    if !exhaustive.is_finished() {
        exhaustive::sample(search, &settings.search, extent, SURE_ROUNDS);
    }
    ExhaustiveReport {
        summary: exhaustive.summary(),
        search_seconds: (searching.elapsed().as_secs_f64() * 1000.0).round() / 1000.0,
    }
}
