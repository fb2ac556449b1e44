//! What a session tells its client.

use std::path::{Path, PathBuf};

use super::settings::{FlagError, Recipe};
use crate::diff::report::ClassDiff;
use crate::project::build::Tool;
use crate::project::selection::SelectionError;
use crate::report::changes::TestChange;
use crate::report::{ClassReport, Report};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Note(&'a str),
    Warning(&'a str),
    /// The build is about to be asked to compile and describe the project.
    Building {
        tool: Tool,
        reason: &'a str,
    },
    /// The input is sound, and no class is finished yet.
    Planned(&'a Run),
    /// Comes before each round. `done` runs from 0 to 1.
    Searching {
        class: &'a str,
        done: f64,
        covered: usize,
        branches: usize,
    },
    /// The search is over. Its tests are now chosen, and checked on a real JVM.
    Verifying {
        class: &'a str,
    },
    /// The suite is written, if there is one.
    Finished {
        report: &'a ClassReport,
        /// Where the suite lies, or would lie.
        file: Option<&'a Path>,
        recipe: &'a Recipe,
        is_unchanged: bool,
    },
    /// Comes before each round of a comparison.
    Comparing {
        class: &'a str,
        done: f64,
        reached: usize,
        lines: usize,
    },
    Compared(&'a ClassDiff),
    /// Comes before each round of a search for races.
    Racing {
        class: &'a str,
        done: f64,
        scenarios: u64,
        suspects: usize,
    },
    /// That search has seen its first bug, and goes on.
    Suspected {
        class: &'a str,
    },
    Raced(&'a ClassReport),
    Checked {
        class: &'a str,
        outdated: Option<&'a Outdated>,
    },
}

/// How far `generate` has come.
#[derive(Clone, Debug)]
pub struct Run {
    /// With the classes that are finished.
    pub report: Report,
    pub planned: usize,
}

/// Why a suite is not what `generate` would write.
#[derive(Debug, thiserror::Error)]
pub enum Outdated {
    #[error("it has no suite")]
    NoSuite,
    #[error("{0}; {path} is to be removed", path = .1.display())]
    Spare(String, PathBuf),
    #[error(transparent)]
    Class(SelectionError),
    #[error("the header of {path} cannot be used: {1}", path = .0.display())]
    Header(PathBuf, FlagError),
    #[error("{cause}\n{}{diff}", String::from_iter(changes.iter().map(|it| format!("  {}\n", it.line()))))]
    Differs {
        cause: &'static str,
        changes: Vec<TestChange>,
        diff: String,
    },
    #[error("it cannot be updated: {0}")]
    Fails(String),
}
