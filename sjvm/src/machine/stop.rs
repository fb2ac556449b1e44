//! Why running code stops short of a result.

use program::LinkError;
use serde::{Deserialize, Serialize};

use crate::Ref;

pub const ENDLESS_WAIT: &str = "an endless wait";
pub const LONG_WAIT: &str = "a wait of over";

pub type Run<T> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub enum Stop {
    /// A Java exception, which Java code may catch.
    Throw(Ref),
    /// The path is over, and never becomes a test.
    End(Box<Ending>),
    /// A native leaves this call to the method's own bytecode. Callers never see it.
    Decline,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ending {
    pub reason: Reason,
    /// The method, class or feature at fault. Empty for a limit.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    StepLimit,
    StackLimit,
    HeapLimit,
    OutsideWorld,
    Threads,
    MissingClass,
    FailedInitialiser,
    MissingNative,
    Unsupported,
}

impl Reason {
    /// For what a side of a decision on an unstable value may do.
    pub(crate) fn stop_for_unstable_side(self, what: &str) -> Stop {
        self.stop(format!("{what}, which an unstable value may lead to"))
    }

    pub(crate) fn ending(self, detail: impl Into<String>) -> Ending {
        Ending {
            reason: self,
            detail: detail.into(),
        }
    }

    pub fn stop(self, detail: impl Into<String>) -> Stop {
        Stop::End(Box::new(self.ending(detail)))
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::StepLimit => "step limit",
            Self::StackLimit => "stack limit",
            Self::HeapLimit => "heap limit",
            Self::OutsideWorld => "outside world",
            Self::Threads => "threads or waiting",
            Self::MissingClass => "missing or damaged class",
            Self::FailedInitialiser => "failed static initialiser",
            Self::MissingNative => "missing native",
            Self::Unsupported => "unsupported feature",
        }
    }
}

impl Ending {
    /// Whether a thread waits for good, or for longer than a test would.
    pub fn is_endless_wait(&self) -> bool {
        let starts = [ENDLESS_WAIT, LONG_WAIT];
        self.reason == Reason::Threads && starts.iter().any(|it| self.detail.starts_with(it))
    }
}

impl From<LinkError> for Stop {
    fn from(error: LinkError) -> Self {
        Reason::MissingClass.stop(error.to_string())
    }
}
