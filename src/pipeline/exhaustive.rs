//! Runs an exhaustive search to its end, or to the end of its budget.

use std::time::Instant;

use super::{Budget, Settings};
use crate::explore::Search;
use crate::explore::exhaustive::{Exhaustive, Extent};
use crate::report::ExhaustiveReport;
use crate::report::terminal::Progress;

pub fn run(
    search: &mut Search,
    extent: &Extent,
    settings: &Settings,
    progress: &Progress,
) -> ExhaustiveReport {
    let started = Instant::now();
    let subject = search.workshop.subject;
    let mut exhaustive = Exhaustive::new(subject, &settings.search, extent);
    let is_late = || matches!(settings.budget, Budget::Time(limit) if started.elapsed() >= limit);
    while !exhaustive.is_finished() {
        let (rounds, covered) = (search.statistics.rounds, search.branches_covered());
        progress.searching(exhaustive.progress(), covered, subject.goals.branch_count());
        // However short the time, the first round runs to its end.
        if matches!(settings.budget, Budget::Rounds(limit) if rounds >= limit)
            || (exhaustive.round(search, &|| rounds > 0 && is_late())).is_none()
        {
            break;
        }
    }
    ExhaustiveReport {
        summary: exhaustive.summary(),
        search_seconds: (started.elapsed().as_secs_f64() * 1000.0).round() / 1000.0,
    }
}
