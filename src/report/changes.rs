//! What an update does to the tests of a suite.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestChange {
    pub test: String,
    pub kind: ChangeKind,
    /// The old and the new value, or the compiler's message.
    pub detail: Option<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    /// A test of ours fails, and gives way to one of what the code does now.
    #[strum(to_string = "behaviour changed")]
    BehaviourChanged,
    #[strum(to_string = "no longer compiles")]
    DoesNotCompile,
    #[strum(to_string = "no longer needed")]
    NotNeeded,
    #[strum(to_string = "code without a test")]
    Added,
    /// It is left as it is.
    #[strum(to_string = "yours is broken")]
    YoursIsBroken,
}

impl TestChange {
    pub fn line(&self) -> String {
        let detail = self
            .detail
            .as_ref()
            .map_or(String::new(), |it| format!(": {it}"));
        let fate = match self.kind {
            ChangeKind::Added => "new ",
            _ => "",
        };
        format!("{}: {fate}{}{detail}", self.kind, self.test)
    }
}

/// What the project's own tests do for a class, under `--only-gaps`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OwnTests {
    pub branches_covered: usize,
    /// Of those that lead to the class, how many passed on the SJVM.
    pub run: usize,
    /// The classes with tests that did not.
    pub not_run: Vec<String>,
    /// Whether JaCoCo's data counts too.
    pub has_coverage_data: bool,
}
