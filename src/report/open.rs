//! A branch that a suite does not cover, and why.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::Display;

use super::Place;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenBranch {
    #[serde(flatten)]
    pub place: Place,
    /// What would have to hold, such as `amount > balance`.
    pub condition: String,
    #[serde(flatten)]
    pub explanation: Explanation,
}

pub fn by_reason<'a>(
    all: impl Iterator<Item = &'a OpenBranch>,
) -> BTreeMap<Why, Vec<&'a OpenBranch>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    all.for_each(|it| groups.entry(it.explanation.reason).or_default().push(it));
    groups
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    pub reason: Why,
    pub detail: String,
    /// What the user can do about it.
    pub help: Option<String>,
    /// The line of another open branch that has to be taken first. The reason is that one's.
    pub behind: Option<u16>,
}

/// The most hopeful first.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    #[strum(to_string = "out of time")]
    OutOfTime,
    #[strum(to_string = "the solver gave up")]
    SolverGaveUp,
    #[strum(to_string = "not a goal")]
    NotSought,
    #[strum(to_string = "a limit")]
    Limit,
    #[strum(to_string = "a missing class")]
    MissingClass,
    #[strum(to_string = "no way to build an object")]
    NoArgument,
    #[strum(to_string = "a field that no test can set")]
    UnsetField,
    #[strum(to_string = "its test was left out")]
    LeftOut,
    #[strum(to_string = "an exception follows")]
    Throws,
    #[strum(to_string = "the outside world")]
    OutsideWorld,
    #[strum(to_string = "a static initialiser fails")]
    FailedInitialiser,
    #[strum(to_string = "not supported")]
    Unsupported,
    #[strum(to_string = "an assert fails")]
    Assertion,
    #[strum(to_string = "infeasible within the bounds")]
    InfeasibleWithinBounds,
    #[strum(to_string = "no caller")]
    NoCaller,
    #[strum(to_string = "proved infeasible")]
    Infeasible,
}

impl Why {
    pub fn may_yield_to_time(self) -> bool {
        matches!(self, Self::OutOfTime | Self::SolverGaveUp | Self::Throws)
    }

    pub fn because(self, detail: impl Into<String>) -> Explanation {
        Explanation {
            reason: self,
            detail: detail.into(),
            help: None,
            behind: None,
        }
    }
}

impl Explanation {
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}
