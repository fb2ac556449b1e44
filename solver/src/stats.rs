//! What each layer settled, and its time.

use std::ops::AddAssign;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::layer::Verdict;

#[derive(Clone, Copy, Default, Debug, Serialize, Deserialize)]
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

impl AddAssign for LayerStats {
    fn add_assign(&mut self, other: Self) {
        self.sat += other.sat;
        self.unsat += other.unsat;
        self.nanos += other.nanos;
    }
}

#[derive(Clone, Default, Debug, Serialize, Deserialize)]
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

impl AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Stats) {
        self.queries += other.queries;
        self.unknowns += other.unknowns;
        self.cache_hits += other.cache_hits;
        self.z3_calls += other.z3_calls;
        self.subsumption_checks += other.subsumption_checks;
        self.dump_failures += other.dump_failures;
        self.simplify += other.simplify;
        self.cache += other.cache;
        self.orderings += other.orderings;
        self.intervals += other.intervals;
        self.linear += other.linear;
        self.search += other.search;
        self.z3 += other.z3;
        self.plain_nanos += other.plain_nanos;
    }
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        *self += &other;
    }
}
