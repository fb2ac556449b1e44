//! What the files of `--report` tell about a class, beyond what `--json` prints.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Details {
    /// From the root of the sources, as in `a/b/Account.java`.
    pub source_file: String,
    pub tests: Vec<TestDetails>,
    pub branches: Vec<Branch>,
    /// The lines that have code, in order.
    pub lines: Vec<Line>,
    pub timeline: Vec<Moment>,
    pub graphs: Graphs,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestDetails {
    pub name: String,
    pub source: String,
    /// The call under test, which is the last.
    pub call: String,
    pub throws: Option<String>,
    /// The branches that this call takes, in the order in which it first meets their conditions.
    pub path: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub line: Option<u16>,
    /// The ways out of one condition or switch share this number.
    pub decision: u32,
    pub condition: String,
    /// Its position among the open branches, unless it is covered.
    pub open: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Line {
    pub line: u16,
    /// Whether a test or a static initialiser runs it.
    pub reached: bool,
    pub tests: Vec<usize>,
}

/// How many branches the search had covered after a round.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Moment {
    pub round: u64,
    pub seconds: f64,
    pub branches_covered: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Graphs {
    pub invokables: Vec<String>,
    pub define_use: Vec<Flow>,
    pub store_load: Vec<Flow>,
    pub return_argument: Vec<Flow>,
}

/// Stands for an edge from each of some invokables to each of some others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flow {
    /// A field, a kind of array, or the type of a result.
    pub via: String,
    pub from: Vec<usize>,
    pub to: Vec<usize>,
}

impl Flow {
    /// The class's own fields, whose names have its `prefix`, say most about it.
    pub fn prominence(&self, prefix: &str) -> (bool, usize) {
        (self.via.contains(prefix), self.from.len() * self.to.len())
    }
}
