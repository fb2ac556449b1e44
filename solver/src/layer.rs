//! What the layers of the chain have in common.

/// A layer's answer to a query.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Verdict {
    /// A value for each variable of the query.
    Model(Vec<u64>),
    Infeasible,
    Unknown,
}

pub(crate) const WORK_PER_STEP: u64 = 2;

/// Counts work against a limit. One unit is about 5 ns.
pub(crate) struct Meter {
    pub spent: u64,
    limit: u64,
}

impl Meter {
    pub fn new(limit: u64) -> Meter {
        Meter { spent: 0, limit }
    }

    /// A step is about the evaluation of one term.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.spent += WORK_PER_STEP * steps as u64;
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.spent >= self.limit
    }

    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}
