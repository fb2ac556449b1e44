//! Vector clocks over strands. A strand is a thread or a task: work that has one order in any schedule.

use std::sync::Arc;

/// A stretch of one strand, between two of its dealings with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Epoch {
    pub strand: usize,
    pub time: u32,
}

/// The strand of the test itself.
pub const TEST: usize = 0;

/// For each strand, its last epoch that is over in every schedule.
#[derive(Clone, Default)]
pub struct Clock(Arc<Vec<u32>>);

impl Clock {
    pub fn time_of(&self, strand: usize) -> u32 {
        self.0.get(strand).copied().unwrap_or(0)
    }

    pub fn covers(&self, epoch: Epoch) -> bool {
        epoch.time <= self.time_of(epoch.strand)
    }

    pub fn covers_all(&self, other: &Self) -> bool {
        self.lags_behind(other) == 0
    }

    /// In how many strands the other is ahead.
    pub fn lags_behind(&self, other: &Self) -> usize {
        let strands = other.0.iter().enumerate();
        strands
            .filter(|&(strand, &time)| time > self.time_of(strand))
            .count()
    }

    pub fn include(&mut self, epoch: Epoch) {
        if !self.covers(epoch) {
            self.times(epoch.strand + 1)[epoch.strand] = epoch.time;
        }
    }

    pub fn tick(&mut self, strand: usize) {
        self.times(strand + 1)[strand] += 1;
    }

    pub fn join(&mut self, other: &Self) {
        for (mine, &theirs) in self.times(other.0.len()).iter_mut().zip(&*other.0) {
            *mine = theirs.max(*mine);
        }
    }

    fn times(&mut self, strands: usize) -> &mut [u32] {
        let times = Arc::make_mut(&mut self.0);
        times.resize(strands.max(times.len()), 0);
        times
    }
}
