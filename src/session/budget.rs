//! When a search stops.

use std::time::{Duration, Instant};

use engine::search::Search;
use solver::Deadline;

use super::finishing::Finishing;

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Time(Duration),
    Rounds(u64),
}

impl Budget {
    pub fn deadline(self, started: Instant) -> Deadline {
        match self {
            Self::Time(time) => Deadline::after(started, time),
            Self::Rounds(_) => Deadline::NEVER,
        }
    }

    /// Less what the later stages need of it.
    fn for_search(self, search: &Search) -> Self {
        match self {
            Self::Time(time) => Self::Time(Finishing::of(search).search_time(time)),
            Self::Rounds(_) => self,
        }
    }

    /// How much of it is gone, from 0 to 1.
    pub fn used(self, started: Instant, rounds: u64) -> f64 {
        match self {
            Self::Time(time) => started.elapsed().as_secs_f64() / time.as_secs_f64(),
            Self::Rounds(limit) => rounds as f64 / limit as f64,
        }
    }

    /// Runs rounds until the budget is spent or `round` gives `None`, as it must if the search's
    /// deadline passes. While nothing has been reached, which a long static initialiser can cause,
    /// the first `sure_rounds` have no deadline.
    pub fn spend(
        self,
        started: Instant,
        sure_rounds: u64,
        search: &mut Search,
        mut round: impl FnMut(&mut Search) -> Option<()>,
    ) {
        loop {
            let rounds = search.statistics.rounds;
            search.deadline = match rounds < sure_rounds && search.archive.recent.is_empty() {
                true => Deadline::NEVER,
                false => self.for_search(search).deadline(started),
            };
            let is_spent = match self {
                Self::Time(_) => search.deadline.has_passed(),
                Self::Rounds(limit) => rounds >= limit,
            };
            if is_spent || round(search).is_none() {
                return;
            }
        }
    }
}
