//! When the search last gained something, which says where its work should go, and when to stop.
//!
//! All of it is counted in work, so it is the same on every run.

use super::archive::Novelty;

/// The search waits for a gain for as long as it took to get the last one, and this much more.
/// A mock or a file may yet lead around what blocks a goal, so even those get some patience.
const GOAL_PATIENCE: u64 = 50_000_000;
/// The others share the work, so this is added for one of them, and twice as much for four.
const UNBLOCKED_PATIENCE: f64 = 120e6;
const KILL_PATIENCE: u64 = 150_000_000;
/// Until goals have resisted so long, mutants wait.
const GOALS_FIRST: u64 = 40_000_000;

#[derive(Clone, Copy, Default)]
pub struct Gains {
    pub work: u64,
    /// A goal was covered, or its distance halved.
    last_goal: u64,
    last_kill: u64,
}

impl Gains {
    pub fn book(&mut self, work: u64, news: impl Iterator<Item = Novelty>, has_come_nearer: bool) {
        self.work += work;
        for novelty in news.chain(has_come_nearer.then_some(Novelty::Goal)) {
            match novelty {
                Novelty::Goal => self.last_goal = self.work,
                Novelty::Kill => self.last_kill = self.work,
                _ => {}
            }
        }
    }

    pub fn are_goals_yielding(&self) -> bool {
        self.work - self.last_goal < GOALS_FIRST + self.last_goal / 2
    }

    pub fn has_hope_of_goals(&self, count_unblocked: impl FnOnce() -> usize) -> bool {
        let Some(overtime) = self.work.checked_sub(2 * self.last_goal + GOAL_PATIENCE) else {
            return true;
        };
        (overtime as f64) < UNBLOCKED_PATIENCE * (count_unblocked() as f64).sqrt()
    }

    pub fn has_hope_of_kills(&self) -> bool {
        self.work - self.last_kill < KILL_PATIENCE + self.last_kill / 2
    }
}
