//! A branch that a suite does not cover, and why.

use serde::{Deserialize, Serialize};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    OutOfTime,
    SolverGaveUp,
    NotSought,
    Limit,
    MissingClass,
    NoArgument,
    UnsetField,
    LeftOut,
    Throws,
    OutsideWorld,
    FailedInitialiser,
    Unsupported,
    Assertion,
    InfeasibleWithinBounds,
    NoCaller,
    Infeasible,
}

impl Why {
    pub fn describe(self) -> &'static str {
        match self {
            Self::OutOfTime => "out of time",
            Self::SolverGaveUp => "the solver gave up",
            Self::NotSought => "not a goal",
            Self::Limit => "a limit",
            Self::MissingClass => "a missing class",
            Self::NoArgument => "no way to build an object",
            Self::UnsetField => "a field that no test can set",
            Self::LeftOut => "its test was left out",
            Self::Throws => "an exception follows",
            Self::OutsideWorld => "the outside world",
            Self::FailedInitialiser => "a static initialiser fails",
            Self::Unsupported => "not supported",
            Self::Assertion => "an assert fails",
            Self::InfeasibleWithinBounds => "infeasible within the bounds",
            Self::NoCaller => "no caller",
            Self::Infeasible => "proved infeasible",
        }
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
