//! What got in the way of runs, kept to explain the branches that stay open.

use program::MethodId;
use rustc_hash::{FxHashMap, FxHashSet};
use sjvm::{Ending, Events, OutcomeId, Tally};

/// Why a step cannot be part of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Loss {
    Ended(Ending),
    FailedAssertion,
    /// Whether it throws depends on an unstable value.
    Unstable,
}

/// Where several things happened at one place, the first is kept.
#[derive(Default)]
pub struct Obstacles {
    /// The outcomes that a lost step reached.
    pub lost: FxHashMap<OutcomeId, Loss>,
    /// Those of the steps that finished, but could do harm in other surroundings.
    pub harmful: FxHashMap<OutcomeId, Ending>,
    /// The instructions that were running when a path ended.
    pub ends: FxHashMap<(MethodId, u32), Ending>,
    /// The first outcome of each branch that tested an unstable value.
    pub unstable: FxHashSet<OutcomeId>,
    /// The outcomes that another thread reached, while the test did not wait for it.
    pub unawaited: FxHashSet<OutcomeId>,
    /// The outcomes for which the solver had no answer, though it tried in earnest.
    pub unknown: FxHashSet<OutcomeId>,
    /// Some run read the default locale, a property or the like, behind which harm could hide.
    pub has_read_surroundings: bool,
}

impl Obstacles {
    pub fn lose(&mut self, loss: &Loss, tallies: &[(OutcomeId, Tally)], events: &Events) {
        for (outcome, _) in tallies.iter().filter(|(_, tally)| tally.hits > 0) {
            self.lost.entry(*outcome).or_insert_with(|| loss.clone());
        }
        if let Loss::Ended(ending) = loss {
            for &place in &events.ended_in {
                self.ends.entry(place).or_insert_with(|| ending.clone());
            }
        }
    }

    /// Takes only the ends of paths, from runs to which more is unstable than to ours.
    pub fn absorb_wary(&mut self, wary: Self) {
        for (outcome, loss) in wary.lost {
            if let Loss::Ended(ending) = &loss {
                self.harmful.entry(outcome).or_insert(ending.clone());
                self.lost.entry(outcome).or_insert(loss);
            }
        }
    }

    pub fn absorb(&mut self, later: Self) {
        for (outcome, loss) in later.lost {
            self.lost.entry(outcome).or_insert(loss);
        }
        for (place, ending) in later.ends {
            self.ends.entry(place).or_insert(ending);
        }
        self.unstable.extend(later.unstable);
        self.unawaited.extend(later.unawaited);
        self.unknown.extend(later.unknown);
        self.has_read_surroundings |= later.has_read_surroundings;
    }
}
