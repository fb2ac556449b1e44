//! Remembers how each suite came about, so that a rerun can leave it alone.

use std::path::Path;

use host::home;
use program::ClassId;
use xxhash_rust::xxh3::xxh3_64;

use super::recipe::Recipe;
use crate::project::cache::Entry;
use crate::project::fingerprint::Fingerprints;
use crate::project::record::Suite;
use crate::report::ClassReport;

pub enum Earlier {
    Report(Box<ClassReport>),
    /// The report lacks details. These rounds give them, and the same suite.
    Rounds(u64),
}

/// The header has no budget in it, since the rounds alone decide the suite. So it is kept here.
fn key(recipe: &Recipe, suite: &Suite) -> String {
    let arguments = &recipe.arguments;
    let budget = (arguments.settings().budget, arguments.total_budget);
    format!("{budget:?} {:016x}", xxh3_64(suite.to_text().as_bytes()))
}

pub fn remember(recipe: &Recipe, file: &Path, suite: &Suite, report: &ClassReport) {
    let has_details = recipe.arguments.reporting.wants_details();
    Entry::about(file).write(&key(recipe, suite), &(has_details, report));
}

/// What is known of a suite whose code, dependencies and settings are as they were.
pub fn earlier(
    fingerprints: &mut Fingerprints,
    class: ClassId,
    recipe: &Recipe,
    file: &Path,
    suite: &Suite,
) -> Option<Earlier> {
    let (has_details, mut report): (bool, ClassReport) =
        Entry::about(file).read(&key(recipe, suite))?;
    let rounds = suite.record.rounds;
    if recipe.record(fingerprints, class, rounds, &suite.source) != suite.record {
        return None;
    }
    let arguments = &recipe.arguments;
    if arguments.is_measuring() || (arguments.reporting.wants_details() && !has_details) {
        return Some(Earlier::Rounds(rounds));
    }
    (report.file, report.solver) = (Some(home::shown(file).into()), None);
    Some(Earlier::Report(Box::new(report)))
}
