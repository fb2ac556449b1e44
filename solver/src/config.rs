//! The solver's settings.

use std::path::PathBuf;

/// How much work one query may take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub enum Effort {
    /// About 100 µs at most, and never Z3.
    Quick,
    /// Some tens of milliseconds at most.
    #[default]
    Normal,
    /// Up to about a second.
    Hard,
}

/// A switch for each layer, and their limits.
#[derive(Clone, Debug)]
pub struct Config {
    /// Leaves out conditions that share no variable with the goal.
    pub groups: bool,
    pub cache: bool,
    pub orderings: bool,
    pub intervals: bool,
    pub linear: bool,
    pub search: bool,
    pub z3: bool,
    /// Moves the values of a model to plain ones.
    pub plain_models: bool,
    /// Z3's `rlimit` at [`Effort::Normal`].
    pub z3_rlimit: u32,
    /// The work that the layers before Z3 may spend on a query at [`Effort::Normal`].
    pub search_effort: u64,
    /// A folder that gets each distinct query, as SMT-LIB and as JSON.
    pub dump: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            groups: true,
            cache: true,
            orderings: true,
            intervals: true,
            linear: true,
            search: true,
            z3: true,
            plain_models: true,
            z3_rlimit: 40_000,
            search_effort: 800_000,
            dump: None,
        }
    }
}

impl Config {
    pub(crate) fn budget(&self, effort: Effort) -> u64 {
        match effort {
            Effort::Quick => self.search_effort / 40,
            Effort::Normal => self.search_effort,
            Effort::Hard => self.search_effort.saturating_mul(40),
        }
    }

    pub(crate) fn rlimit(&self, effort: Effort) -> Option<u32> {
        match effort {
            _ if !self.z3 => None,
            Effort::Quick => None,
            Effort::Normal => Some(self.z3_rlimit),
            Effort::Hard => Some(self.z3_rlimit.saturating_mul(25)),
        }
    }
}
