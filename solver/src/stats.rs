//! What each layer settled, and its time.

use std::time::Instant;

use derive_more::AddAssign;
use serde::{Deserialize, Serialize};

use crate::layer::Verdict;

#[derive(Clone, Copy, Default, Debug, Serialize, Deserialize, AddAssign)]
pub struct LayerStats {
    pub sat: u64,
    pub unsat: u64,
    /// Includes the queries that the layer passed on.
    pub nanos: u64,
}

impl LayerStats {
    /// Counts a verdict, and the time since `clock`, which starts again.
    pub(crate) fn record(&mut self, verdict: &Verdict, clock: &mut Instant) {
        self.sat += u64::from(matches!(verdict, Verdict::Model(_)));
        self.unsat += u64::from(matches!(verdict, Verdict::Infeasible));
        let started = std::mem::replace(clock, Instant::now());
        self.nanos += (*clock - started).as_nanos() as u64;
    }
}

#[derive(Clone, Default, Debug, Serialize, Deserialize, AddAssign)]
pub struct Stats {
    pub queries: u64,
    pub unknowns: u64,
    /// Includes remembered unknowns.
    pub cache_hits: u64,
    pub z3_calls: u64,
    pub subsumption_checks: u64,
    /// Queries that could not be written to the dump folder.
    pub dump_failures: u64,
    /// Constant goals, goals that the path or the witness decides, and the split into groups.
    pub simplify: LayerStats,
    pub cache: LayerStats,
    pub orderings: LayerStats,
    pub intervals: LayerStats,
    pub linear: LayerStats,
    pub search: LayerStats,
    pub z3: LayerStats,
    /// The time spent on making models plain.
    pub plain_nanos: u64,
}

impl Stats {
    /// Each layer with its name.
    pub fn layers(&self) -> [(&'static str, LayerStats); 7] {
        [
            ("simplify", self.simplify),
            ("cache", self.cache),
            ("orderings", self.orderings),
            ("intervals", self.intervals),
            ("linear", self.linear),
            ("search", self.search),
            ("z3", self.z3),
        ]
    }
}
