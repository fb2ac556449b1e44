//! What `suitesmith sequences` and `suitesmith graph` print.

use std::fmt::{self, Display};

use serde::Serialize;

use super::{FORMAT_VERSION, plural};

/// One versioned object with an entry for each class.
pub fn listing(classes: impl Iterator<Item: Serialize>) -> impl Serialize {
    #[derive(Serialize)]
    struct Listing<T> {
        version: u32,
        classes: Vec<T>,
    }
    let (version, classes) = (FORMAT_VERSION, classes.collect());
    Listing { version, classes }
}

#[derive(Serialize)]
pub struct ClassGraphs<'g> {
    pub class: String,
    #[serde(flatten)]
    pub graphs: seqgen::Export<'g>,
}

#[derive(Serialize)]
pub struct ClassCandidates {
    pub class: String,
    pub methods: Vec<MethodCandidates>,
}

#[derive(Serialize)]
pub struct MethodCandidates {
    pub method: String,
    /// How many there are, of which `sequences` may hold only the first.
    pub candidates: u64,
    /// If not, there were too many to count, and all figures are of those before that point.
    pub complete: bool,
    pub sequences: Vec<Vec<String>>,
    pub removed: Removed,
}

/// What each reduction removed from what the ones before it left.
#[derive(Default, Serialize)]
pub struct Removed {
    /// `None` if there were too many sequences to count without it.
    pub influence: Option<u64>,
    pub data_flow: Option<u64>,
    pub partial_order: Option<u64>,
    /// Calls, not sequences.
    pub grouping: u64,
}

impl Display for ClassCandidates {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.methods.is_empty() {
            writeln!(out, "{}: a test can call none of its methods", self.class)?;
        }
        for method in &self.methods {
            let count = method.candidates;
            let at_least = if method.complete { "" } else { "at least " };
            let candidates = plural(count, "candidate");
            writeln!(out, "{}: {at_least}{candidates}", method.method)?;
            for sequence in &method.sequences {
                writeln!(out, "  {}", sequence.join("; "))?;
            }
            if count > method.sequences.len() as u64 {
                writeln!(out, "  and {} more", count - method.sequences.len() as u64)?;
            }
            let removed = &method.removed;
            let [influence, data_flow, partial_order] =
                [removed.influence, removed.data_flow, removed.partial_order]
                    .map(|it| it.map_or("too many to count".into(), |it| it.to_string()));
            writeln!(
                out,
                "  removed by influence: {influence}, data flow: {data_flow}, partial order: \
                 {partial_order}; calls saved by grouping: {}",
                removed.grouping
            )?;
        }
        Ok(())
    }
}
