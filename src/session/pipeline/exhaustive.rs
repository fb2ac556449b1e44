//! Runs an exhaustive search to its end, or to the end of its budget.

use std::time::Instant;

use engine::search::Search;
use engine::search::exhaustive::{self, Exhaustive, Extent};

use super::SURE_ROUNDS;
use super::progress::Progress;
use crate::report::ExhaustiveReport;
use crate::session::settings::Recipe;

pub fn run(
    search: &mut Search,
    extent: &Extent,
    recipe: &Recipe,
    progress: &mut Progress,
) -> ExhaustiveReport {
    let searching = Instant::now();
    let (subject, options) = (search.pool.subject, recipe.search());
    let mut exhaustive = Exhaustive::new(subject, &options, extent);
    // One round can be all of this search, so none is sure to end.
    recipe
        .budget()
        .spend(progress.started, 0, search, |search| {
            (!exhaustive.is_finished()).then_some(())?;
            progress.searching(exhaustive.progress(), search);
            exhaustive.round(search)
        });
    if !exhaustive.is_finished() {
        exhaustive::sample(search, &options, extent, SURE_ROUNDS);
    }
    ExhaustiveReport {
        summary: exhaustive.summary(),
        search_seconds: (searching.elapsed().as_secs_f64() * 1000.0).round() / 1000.0,
    }
}
