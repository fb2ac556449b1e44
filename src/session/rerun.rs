//! Remembers how each suite came about, so that a rerun can leave it alone.

use std::path::Path;

use host::home;
use program::ClassId;
use xxhash_rust::xxh3::xxh3_64;

use super::loaded::Loaded;
use super::settings::{Recipe, Settings};
use crate::project::cache::Entry;
use crate::project::record::Suite;
use crate::report::ClassReport;

pub enum Earlier {
    Report(Box<ClassReport>),
    /// The report lacks details. These rounds give them, and the same suite.
    Rounds(u64),
}

/// The header has no budget in it, since the rounds alone decide the suite. So it is kept here.
fn key(recipe: &Recipe, suite: &Suite) -> String {
    let budget = (recipe.budget(), recipe.total_time);
    format!("{budget:?} {:016x}", xxh3_64(suite.to_text().as_bytes()))
}

pub fn remember(settings: &Settings, file: &Path, suite: &Suite, report: &ClassReport) {
    let has_details = settings.output.reporting.wants_details();
    Entry::about(file).write(&key(&settings.recipe, suite), &(has_details, report));
}

/// What is known of a suite whose code, dependencies and settings are as they were.
pub fn earlier(
    loaded: &mut Loaded,
    class: ClassId,
    Settings { recipe, output, .. }: &Settings,
    file: &Path,
    suite: &Suite,
) -> Option<Earlier> {
    let (has_details, mut report): (bool, ClassReport) =
        Entry::about(file).read(&key(recipe, suite))?;
    let rounds = suite.record.rounds;
    if loaded.record(class, recipe, rounds, &suite.source) != suite.record {
        return None;
    }
    if recipe.is_measuring() || (output.reporting.wants_details() && !has_details) {
        return Some(Earlier::Rounds(rounds));
    }
    (report.file, report.solver) = (Some(home::shown(file)), None);
    Some(Earlier::Report(Box::new(report)))
}
