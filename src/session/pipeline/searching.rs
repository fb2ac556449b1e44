//! Runs a search for as long as its kind may take, and records how it went.

use std::cmp::Reverse;
use std::time::Instant;

use engine::harness::Subject;
use engine::search::exhaustive::{self, Exhaustive, Extent};
use engine::search::{Search, Statistics};

use super::progress::Progress;
use super::seconds_since;
use super::user_goals::UserGoals;
use crate::diagnose;
use crate::report::{BlockedMethod, ClassReport, EndingCount, ExhaustiveReport};
use crate::session::settings::Recipe;

/// However short the time, the search has this many rounds to reach something.
const SURE_ROUNDS: u64 = 4;
/// An update ends after so many rounds without a find: the first while goals are open, the second
/// while only mutants are.
const PATIENCE: [u64; 2] = [14, 7];
/// It may take so many, or as many as the whole class did.
const UPDATE_ROUNDS: u64 = 20;

/// The analysis counts toward the budget.
pub fn search_whole(
    search: &mut Search,
    user_goals: &mut UserGoals,
    recipe: &Recipe,
    progress: &mut Progress,
    report: &mut ClassReport,
) {
    if let Some(extent) = recipe.extent() {
        report.exhaustive = Some(exhaust(search, &extent, recipe, progress));
        return;
    }
    let (budget, options, started) = (recipe.budget(), recipe.search(), progress.started);
    budget.spend(started, SURE_ROUNDS, search, |search| {
        let is_gaining = || search.is_gaining(|| diagnose::count_unblocked_goals(search));
        let is_worth_it = search.has_wanted_goals() && (!recipe.ends_early() || is_gaining());
        (is_worth_it || search.seeks_findings()).then_some(())?;
        progress.searching(budget.used(started, search.statistics.rounds), search);
        search.round()?;
        user_goals.after_round(search, &options);
        Some(())
    });
}

/// The clock has no say in it, so that `check` comes to the same end as `generate`.
pub fn search_changes(search: &mut Search, rounds_of_class: u64, progress: &mut Progress) {
    let wanted = |search: &Search| {
        let mutants = search.archive.killers.indices();
        [
            search.open_goals().count(),
            mutants.filter(|&it| search.archive.is_alive(it)).count(),
        ]
    };
    let (most, mut idle) = (rounds_of_class.max(UPDATE_ROUNDS), 0);
    while search.statistics.rounds < most && search.has_wanted_goals() {
        let before = wanted(search);
        if idle >= PATIENCE[usize::from(before[0] == 0)] {
            return;
        }
        progress.searching(search.statistics.rounds as f64 / most as f64, search);
        search.round();
        idle = if wanted(search) == before {
            idle + 1
        } else {
            0
        };
    }
}

/// Runs an exhaustive search to its end, or to the end of its budget.
fn exhaust(
    search: &mut Search,
    extent: &Extent,
    recipe: &Recipe,
    progress: &mut Progress,
) -> ExhaustiveReport {
    let (budget, options, searching) = (recipe.budget(), recipe.search(), Instant::now());
    let mut exhaustive = Exhaustive::new(search.pool.subject, &options, extent);
    // One round can be all of this search, so none is sure to end.
    budget.spend(progress.started, 0, search, |search| {
        (!exhaustive.is_finished()).then_some(())?;
        progress.searching(exhaustive.progress(), search);
        exhaustive.round(search)
    });
    if !exhaustive.is_finished() {
        exhaustive::sample(search, &options, extent, SURE_ROUNDS);
    }
    ExhaustiveReport {
        summary: exhaustive.summary(),
        search_seconds: seconds_since(searching),
    }
}

pub fn record(
    subject: &Subject,
    statistics: &Statistics,
    recipe: &Recipe,
    report: &mut ClassReport,
) {
    report.rounds = statistics.rounds;
    report.paths = (report.exhaustive.as_ref()).map_or(statistics.paths, |it| it.summary.paths);
    for (ending, &paths) in &statistics.endings {
        let ending = ending.clone();
        report.endings.push(EndingCount { ending, paths });
    }
    report.endings.sort_by_key(|it| Reverse(it.paths));
    for target in subject.catalog.targets() {
        let tried = statistics.call_endings.get(target);
        report.methods.tried += usize::from(tried.is_some());
        if let Some(ending) = tried.cloned().flatten() {
            let method = subject.catalog.graphs.invokable(target).name.clone();
            (report.methods.blocked).push(BlockedMethod { method, ending });
        }
    }
    report.solver = recipe.stats.then(|| statistics.solver.clone());
}
