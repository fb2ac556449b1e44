//! Where a build takes resources from, and where it puts them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::ant;

/// A folder of resources.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Resources {
    pub source: PathBuf,
    /// The entry of the class path that they are copied into.
    pub output: PathBuf,
    /// The folder in that entry.
    pub prefix: PathBuf,
    /// Ant patterns for the files in which the build is known to fill placeholders in.
    pub filtered: Vec<String>,
    pub excluded: Vec<String>,
}

impl Resources {
    /// Takes a path from `source`.
    pub fn filters(&self, file: &Path) -> bool {
        let file = file.iter().map(|it| it.to_string_lossy()).join("/");
        let matches = |pattern: &String| ant::matches(pattern, &file);
        // A pattern that we cannot read counts against the file.
        self.filtered.iter().any(|it| matches(it).unwrap_or(true))
            && !self.excluded.iter().any(|it| matches(it).unwrap_or(false))
    }
}
