//! What an update does to the tests of a suite.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestChange {
    pub test: String,
    pub kind: ChangeKind,
    /// The old and the new value, or the compiler's message.
    pub detail: Option<String>,
    /// The test that takes its place, which may have the same name.
    pub successor: Option<String>,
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
    #[strum(to_string = "new code without a test")]
    Added,
    /// It is left as it is.
    #[strum(to_string = "your test is broken")]
    YoursIsBroken,
}

impl TestChange {
    pub fn new(test: &str, kind: ChangeKind) -> Self {
        Self {
            test: test.into(),
            kind,
            detail: None,
            successor: None,
        }
    }

    pub fn line(&self) -> String {
        let fate = match (self.kind, &self.successor) {
            (ChangeKind::YoursIsBroken, _) => "left alone".into(),
            (ChangeKind::Added, _) => "added".into(),
            (_, Some(name)) if *name == self.test => "updated".into(),
            (_, Some(name)) => format!("replaced by {name}"),
            (_, None) => "removed".into(),
        };
        let detail = self
            .detail
            .as_ref()
            .map_or(String::new(), |it| format!(": {it}"));
        format!("{}: {} ({fate}){detail}", self.kind, self.test)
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
