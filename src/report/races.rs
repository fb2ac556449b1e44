//! What `races` adds to the report of a class and of a finding.

use engine::races::Intent;
use serde::{Deserialize, Serialize};

use super::{Place, plural};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RaceSearch {
    pub intent: Intent,
    pub scenarios: u64,
    pub schedules: u64,
    /// Whether each scenario within the bounds was tried in all its schedules.
    pub complete: bool,
    /// The most calls up to which that holds.
    pub complete_calls: usize,
    /// The scenarios with too many schedules.
    pub unfinished: u64,
    /// The methods that no set-up was found for.
    pub untried: Vec<String>,
    /// When the search first saw a bug.
    pub found_after: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RaceReport {
    /// The calls of each thread, as Java.
    pub threads: Vec<Vec<String>>,
    pub interleaving: Vec<Row>,
    /// What each call gives, those of the threads first.
    pub outcome: Vec<String>,
    /// The same for the sequential orders.
    pub sequential: Vec<Vec<String>>,
    pub confirmed: bool,
    /// What the real JVM saw, or why it did not.
    pub confirmation: String,
    /// The name of the test that `--out` writes for it.
    pub test: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub thread: String,
    pub place: Option<Place>,
    pub action: String,
}

impl RaceSearch {
    pub fn summary(&self) -> String {
        let extent = match self.complete_calls {
            _ if self.complete => "complete".into(),
            ..2 => "not complete".into(),
            calls => format!("complete up to {calls} calls"),
        };
        format!(
            "{}, {}, {extent}",
            plural(self.scenarios, "scenario"),
            plural(self.schedules, "schedule")
        )
    }
}

impl RaceReport {
    pub fn verdict(&self) -> String {
        match self.confirmed {
            true => "confirmed on a real JVM, by forcing this schedule".into(),
            false => format!("not confirmed on a real JVM: {}", self.confirmation),
        }
    }
}

impl Row {
    /// As in `Account.deposit:12`.
    pub fn source(&self) -> String {
        self.place.as_ref().map_or(String::new(), |it| {
            let line = it.line.map_or(String::new(), |it| format!(":{it}"));
            format!(
                "{}.{}{line}",
                it.class.rsplit('.').next().unwrap_or_default(),
                it.method
            )
        })
    }
}
