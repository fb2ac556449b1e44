//! Remembers each suite that was up to date, so that a rerun need not even run it.

use std::path::Path;

use host::home;
use itertools::Itertools;
use program::ClassId;

use super::loaded::Loaded;
use super::pipeline::Depth;
use super::settings::Recipe;
use crate::project::cache::Entry;
use crate::project::suite_file::SuiteFile;
use crate::report::ClassReport;
use crate::report::changes::ChangeKind;

/// A formatter changes nothing of it.
fn key(loaded: &Loaded, class: ClassId, recipe: &Recipe, suite: &SuiteFile) -> String {
    let members = suite.outline.members.iter().map(|it| &it.hash).join(" ");
    let imports = suite
        .outline
        .imports
        .iter()
        .map(|it| &it.name)
        .sorted()
        .join(" ");
    let code = (
        loaded.shared.fingerprints.of_class(class),
        loaded.shared.fingerprints.of_dependencies(
            class,
            &[&suite.outline.text[suite.outline.head.start..], &imports].join(" "),
        ),
        loaded.shared.fingerprints.of_resources(),
        loaded.program.jdk().version(),
    );
    let flags = (
        recipe.to_header(),
        recipe.style(),
        recipe.mocks.to_string(),
        recipe.budget(),
    );
    let head = (
        suite.outline.names_in(&suite.outline.head).join(" "),
        &suite.outline.supertypes,
    );
    format!(
        "{flags:?} {code:?} {head:?} {:?} {members} {imports}",
        suite.record
    )
}

pub fn remember(
    loaded: &Loaded,
    class: ClassId,
    recipe: &Recipe,
    (file, suite): (&Path, &SuiteFile),
    (depth, report): (Depth, &ClassReport),
) {
    Entry::about(file).write(&key(loaded, class, recipe, suite), &(depth, report));
}

pub fn forget(file: &Path) {
    Entry::about(file).forget();
}

/// The last report of a suite whose code, dependencies and settings are as they were.
pub fn earlier(
    loaded: &Loaded,
    class: ClassId,
    recipe: &Recipe,
    (file, suite): (&Path, &SuiteFile),
    wanted: Depth,
) -> Option<ClassReport> {
    // What the project's tests cover is no part of the key.
    (!recipe.is_measuring() && !recipe.only_gaps).then_some(())?;
    let (depth, mut report): (Depth, ClassReport) =
        Entry::about(file).read(&key(loaded, class, recipe, suite))?;
    report
        .changes
        .retain(|it| it.kind == ChangeKind::YoursIsBroken);
    (report.file, report.solver) = (Some(home::shown(file)), None);
    (depth >= wanted).then_some(report)
}
