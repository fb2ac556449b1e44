//! Takes the suites that were written to the project's formatter, all in one go.

use std::path::{Path, PathBuf};

use super::client::Client;
use super::events::Event;
use super::workspace::Workspace;
use crate::project::build::format::Format;
use crate::project::cache::Entry;
use crate::project::output;
use crate::project::suite_file::{Contents, SuiteFile};

/// It outlasts a run that is stopped, so that the next one makes up for it.
fn reminder(file: &Path) -> Entry {
    Entry::about(&file.with_added_extension("unformatted"))
}

pub fn note_written(file: &Path) {
    reminder(file).write("", &());
}

fn suite_in(file: &Path) -> Option<Box<SuiteFile>> {
    match output::read(file) {
        Ok(Some(Contents::Suite(suite))) => Some(suite),
        _ => None,
    }
}

/// Formats those of the files that were written since they last were.
pub fn catch_up<'a>(
    workspace: &Workspace,
    files: impl Iterator<Item = &'a Path>,
    format: &Format,
    client: Client,
) {
    let written =
        files.filter(|it| reminder(it).read::<()>("").is_some() && client.may_write(it).is_ok());
    let (files, suites): (Vec<PathBuf>, Vec<_>) = written
        .filter_map(|it| Some((it.to_owned(), suite_in(it)?)))
        .unzip();
    workspace.format(&files, format, client);
    for (file, before) in files.iter().zip(suites) {
        reminder(file).forget();
        if let Some(now) = suite_in(file).filter(|it| it.bytes != before.bytes) {
            let adopted = now.formatted_from(&before);
            if let Err(error) =
                output::replace(file, (Some(&now.bytes), Some(&adopted.bytes)), false)
            {
                client.tell(Event::Warning(&error.to_string()));
            }
        }
    }
}
