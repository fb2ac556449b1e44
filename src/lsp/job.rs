//! What the worker is asked for, and what it comes back with.

use lsp_types::ProgressToken;

use super::documents::File;
use super::source::{Member, Source};
use super::target::Part;
use crate::explain::summary::Summary;
use crate::report::ClassReport;
use crate::session::Cancel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Work {
    Generate,
    Cover,
    Paths,
    /// The paths of a method that the user only looks at. It runs no build, and sends no message.
    Glance,
}

#[derive(Clone)]
pub struct Job {
    pub work: Work,
    pub part: Part,
    pub cancel: Cancel,
    pub token: Option<ProgressToken>,
}

pub enum Outcome {
    Suite(Box<Generated>),
    Paths {
        summaries: Vec<(Member, Summary)>,
        /// One that has them as text.
        file: Option<File>,
    },
}

pub struct Generated {
    /// What the class was compiled from.
    pub source: Source,
    pub report: ClassReport,
    /// Those that were chosen, unless that is all.
    pub methods: Vec<String>,
    pub suite: Option<File>,
    pub page: Option<File>,
}
