//! What the layers of the chain have in common.

use crate::Deadline;

/// A layer's answer to a query.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Verdict {
    /// A value for each variable of the query.
    Model(Vec<u64>),
    Infeasible,
    Unknown,
}

pub(crate) const WORK_PER_STEP: u64 = 2;
/// The work between two looks at the clock.
const WORK_PER_LOOK: u64 = 200_000;

/// Counts work against a limit, which a deadline can bring forward. One unit is about 5 ns.
pub(crate) struct Meter {
    pub spent: u64,
    limit: u64,
    deadline: Deadline,
    next_look: u64,
}

impl Meter {
    pub fn new(limit: u64, deadline: Deadline) -> Meter {
        Meter {
            spent: 0,
            limit,
            deadline,
            next_look: WORK_PER_LOOK,
        }
    }

    /// A step is about the evaluation of one term.
    #[inline]
    pub fn charge(&mut self, steps: usize) {
        self.spent += WORK_PER_STEP * steps as u64;
        if self.spent >= self.next_look {
            self.look_at_clock();
        }
    }

    #[cold]
    fn look_at_clock(&mut self) {
        self.next_look = self.spent + WORK_PER_LOOK;
        if self.deadline.has_passed() {
            self.limit = 0;
        }
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.spent >= self.limit
    }

    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }
}
