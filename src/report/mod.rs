//! What a run tells its user, as data.

pub mod candidates;
pub mod changes;
pub mod details;
pub mod files;
pub mod markdown;
mod markup;
pub mod merge;
pub mod open;
mod page;
pub mod races;
mod sources;
pub mod summary;
mod xml;

use std::fmt::Display;

use engine::findings::Fault;
use engine::goals::Criterion;
use program::{MethodId, Program};
use serde::{Deserialize, Serialize};
use sjvm::Ending;

use crate::project::selection::java_name;
pub use markup::visible;

/// Fields may be added within a version. None is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub suitesmith: String,
    pub java: String,
    pub z3: String,
    pub seed: u64,
    pub classes: Vec<ClassReport>,
}

impl Report {
    pub fn new(java: &str, seed: u64) -> Self {
        Self {
            version: FORMAT_VERSION,
            suitesmith: env!("CARGO_PKG_VERSION").into(),
            java: java.into(),
            z3: solver::z3_version(),
            seed,
            classes: Vec::new(),
        }
    }

    /// Inherited and nested code fails in the tests of several classes. The first keeps the finding.
    pub fn drop_known_findings(&self, class: &mut ClassReport) {
        // A class of the same name is another module's, with code of its own.
        let others = self.classes.iter().filter(|it| it.class != class.class);
        let known = || others.clone().flat_map(|it| &it.findings);
        let is_same = |a: &FindingReport, b: &FindingReport| a.place == b.place && a.kind == b.kind;
        (class.findings).retain(|own| !known().any(|it| is_same(it, own)));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Written,
    /// By `races`, which writes no suite.
    Searched,
    /// The type has no code to test, or needs no test of ours.
    Skipped,
    #[default]
    Failed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ClassReport {
    pub class: String,
    pub status: Status,
    /// Why there is no suite.
    pub reason: Option<String>,
    pub file: Option<String>,
    pub tests: usize,
    pub branches: usize,
    pub branches_covered: usize,
    /// `None` if the class was not searched, and in the reports of older releases.
    #[serde(flatten)]
    pub extent: Option<Extent>,
    pub criteria: Vec<CriterionReport>,
    /// The branches that the suite does not cover.
    pub open_branches: Vec<open::OpenBranch>,
    /// Mockito is not on the class path, and would likely open some of those.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_mocks: bool,
    pub mutants: usize,
    pub mutants_killed: usize,
    pub findings: Vec<FindingReport>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub user_goals: Vec<UserGoalReport>,
    pub rounds: u64,
    pub paths: u64,
    #[serde(flatten)]
    pub exhaustive: Option<ExhaustiveReport>,
    pub seconds: f64,
    /// What ended paths early, the most frequent first.
    pub endings: Vec<EndingCount>,
    pub methods: MethodCounts,
    /// How many tests went to the real JVM.
    pub tests_checked: usize,
    pub left_out: Vec<LeftOut>,
    /// What became of the tests of a suite that was there before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<changes::TestChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_tests: Option<changes::OwnTests>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub races: Option<races::RaceSearch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<solver::Stats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<details::Details>,
}

impl ClassReport {
    /// Takes an internal name.
    pub fn failed(class: &str, reason: impl ToString) -> Self {
        Self {
            class: java_name(class),
            status: Status::Failed,
            reason: Some(reason.to_string()),
            ..Self::default()
        }
    }

    pub fn gone(class: &str) -> Self {
        Self {
            status: Status::Skipped,
            ..Self::failed(class, "the class is gone")
        }
    }
}

/// The lines and methods of a class, and those that its suite covers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Extent {
    pub lines: usize,
    pub lines_covered: usize,
    pub methods_total: usize,
    pub methods_covered: usize,
}

pub fn plural(count: impl Display, noun: &str) -> String {
    match &*count.to_string() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExhaustiveReport {
    #[serde(flatten)]
    pub summary: engine::search::exhaustive::Summary,
    pub search_seconds: f64,
}

/// How the goals of one criterion stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CriterionReport {
    pub criterion: Criterion,
    pub covered: usize,
    /// Proved to be out of any test's reach.
    pub infeasible: usize,
    pub open: usize,
}

/// How a goal of `--cover` stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UserGoalReport {
    pub goal: String,
    /// The name of the test that reaches it.
    pub test: Option<String>,
    /// Why there is none.
    pub reason: Option<String>,
}

impl UserGoalReport {
    pub fn verdict(&self) -> String {
        match &self.test {
            Some(test) => format!("covered by {test}"),
            None => format!("no test: {}", self.reason.as_deref().unwrap_or_default()),
        }
    }
}

/// A likely bug.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FindingReport {
    pub kind: Fault,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    /// The lines of the shortest Java code that was found to show it.
    pub sequence: Vec<String>,
    #[serde(flatten)]
    pub race: Option<races::RaceReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub class: String,
    pub method: String,
    /// `None` if the class has no line numbers.
    pub line: Option<u16>,
}

impl Place {
    pub fn of(program: &Program, method: MethodId, insn: u32) -> Self {
        Self {
            class: program.declaring_class(method).java_name(),
            method: program.method(method).name.clone(),
            line: program.line(method, insn),
        }
    }

    /// What follows the name of the method.
    pub fn line_suffix(&self) -> String {
        (self.line).map_or(String::new(), |it| format!(", line {it}"))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EndingCount {
    #[serde(flatten)]
    pub ending: Ending,
    pub paths: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MethodCounts {
    /// The methods under test that some path called.
    pub tried: usize,
    /// Those of them that no path got through.
    pub blocked: Vec<BlockedMethod>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BlockedMethod {
    pub method: String,
    #[serde(flatten)]
    pub ending: Ending,
}

/// A test that the real JVM did not pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    pub test: String,
    pub cause: Cause,
    pub message: String,
    pub source: String,
}

/// Its text follows "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[strum(to_string = "does not compile")]
    DoesNotCompile,
    /// The SJVM and the real JVM disagree.
    #[strum(to_string = "behaves differently on the real JVM")]
    Differs,
    #[strum(to_string = "depends on test order, locale or time zone")]
    Unstable,
    #[strum(to_string = "passed the time limit")]
    TimedOut,
    #[strum(to_string = "ran out of memory")]
    OutOfMemory,
    #[strum(to_string = "exited the JVM")]
    Exited,
}
