//! What the stages are asked to do for one class, and what they come up with.

use std::collections::BTreeSet;
use std::path::PathBuf;

use engine::harness::Subject;
use program::{ClassId, MethodId};
use serde::{Deserialize, Serialize};

use crate::existing::project::ProjectTests;
use crate::existing::scope;
use crate::project::suite_file::SuiteFile;
use crate::session::client::Client;
use crate::session::settings::Recipe;

pub struct Job<'a> {
    pub class: ClassId,
    pub recipe: &'a Recipe,
    pub setups: &'a [MethodId],
    pub depth: Depth,
    pub earlier: Option<Earlier<'a>>,
    /// Under `--only-gaps`.
    pub project_tests: Option<&'a mut ProjectTests>,
    pub client: Client<'a>,
}

/// The suite that is there.
pub struct Earlier<'a> {
    pub file: &'a SuiteFile,
    pub effort: Effort,
    /// Whether `--method` chooses only some of its tests.
    pub is_partial: bool,
    /// Whether its header is of Format 1, and has the hash that the class still has.
    pub is_same_class: bool,
    pub test_sources: &'a [PathBuf],
}

/// How much of a class with a suite is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Only what has changed, by counted work.
    Changes,
    /// All that the suite lacks, since other flags or a larger budget ask for more.
    Whole,
    /// All of it, since no test of ours fits the flags.
    Anew,
}

/// How much a report has to say. Each takes an update longer than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Depth {
    Coverage,
    Mutants,
    /// Also those in methods that have not changed, and why their branches are open.
    Findings,
    Details,
}

pub enum Product {
    Nothing,
    /// The class has nothing left that a suite could test.
    NoCode,
    /// Each has the hashes of the methods that are searched by now.
    New {
        source: String,
        code: BTreeSet<String>,
    },
    Updated {
        file: Box<SuiteFile>,
        has_new_code: bool,
        code: BTreeSet<String>,
    },
}

impl Depth {
    pub(super) fn takes_whole_search(self, recipe: &Recipe) -> bool {
        self >= Self::Findings || (self == Self::Mutants && recipe.exhaustive)
    }
}

impl Earlier<'_> {
    /// The hashes of the methods that were searched for it.
    pub(super) fn code(&self, subject: &Subject) -> BTreeSet<String> {
        match self.is_same_class {
            true => scope::hashes(subject).map(|it| it.1).collect(),
            false => self.file.record.code.clone(),
        }
    }

    /// Whether a method that it was made for is gone or changed.
    pub(super) fn has_lost_code(&self, subject: &Subject) -> bool {
        let (record, now) = (
            &self.file.record,
            scope::hashes(subject).map(|it| it.1).collect(),
        );
        !self.is_same_class && (record.class_hash.is_some() || !record.code.is_subset(&now))
    }

    /// Whether a new suite may simply take its place.
    pub fn is_disposable(&self) -> bool {
        !self.is_partial && self.file.is_all_ours() && !self.file.has_their_comments()
    }
}
