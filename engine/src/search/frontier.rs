//! Chooses the goal to work toward, and the case to start from.

use std::sync::Arc;

use fastrand::Rng;
use index_vec::IndexVec;
use sjvm::OutcomeId;

use super::archive::{Archive, Find, Status};
use crate::harness::Subject;

/// So many starts aim at a goal whose own branch has run, if there is one.
const ADJACENT_PERCENT: usize = 80;

/// The state of the goals at the start of a round.
pub struct Frontier<'a> {
    archive: &'a Archive,
    subject: &'a Subject<'a>,
    /// The open goals whose own branch has run, each with the sum of the weights up to it.
    adjacent: Vec<(OutcomeId, f64)>,
    /// The other open goals.
    distant: Vec<OutcomeId>,
    covered: Vec<OutcomeId>,
}

/// Where a series of changes starts.
pub struct Start<'a> {
    pub find: Option<&'a Arc<Find>>,
    pub goal: Option<OutcomeId>,
}

impl<'a> Frontier<'a> {
    /// `effort` counts how often each outcome was aimed at.
    pub fn new(
        subject: &'a Subject<'a>,
        archive: &'a Archive,
        effort: &IndexVec<OutcomeId, u32>,
    ) -> Self {
        let mut frontier = Self {
            archive,
            subject,
            adjacent: Vec::new(),
            distant: Vec::new(),
            covered: Vec::new(),
        };
        let mut total = 0.0;
        for (outcome, about) in subject.goals.outcomes.iter_enumerated() {
            let is_adjacent = || {
                archive.nearest(outcome).is_some()
                    || about
                        .siblings
                        .iter()
                        .any(|it| archive.covering(it).is_some())
            };
            let status = archive.status(outcome);
            (frontier.covered).extend((status == Status::Covered).then_some(outcome));
            if !archive.lacks_good_case(outcome) {
                continue;
            } else if is_adjacent() {
                // Many goals are infeasible, so one that resists gets less, but never nothing.
                let weight = if about.is_goal || about.is_counted {
                    1.0
                } else {
                    0.05
                };
                total += weight / (4.0 + f64::from(effort[outcome])).sqrt();
                frontier.adjacent.push((outcome, total));
            } else if about.is_goal {
                frontier.distant.push(outcome);
            }
        }
        frontier
    }

    pub fn any_find(&self, rng: &mut Rng) -> Option<&'a Arc<Find>> {
        let outcome = *rng.choice(&self.covered)?;
        if rng.u8(..5) == 0 {
            rng.choice(&self.archive.recent)
        } else if rng.u8(..3) == 0 {
            self.archive.covering(outcome)
        } else {
            self.archive.reaching(outcome, rng)
        }
    }

    pub fn start(&self, rng: &mut Rng) -> Start<'a> {
        let distant_share =
            10 * self.distant.len() / (self.distant.len() + self.adjacent.len()).max(1);
        let draw = rng.usize(..100);
        if draw < ADJACENT_PERCENT
            && let Some(&(_, total)) = self.adjacent.last()
        {
            let point = rng.f64() * total;
            let at = self.adjacent.partition_point(|&(_, sum)| sum < point);
            let goal = self.adjacent[at.min(self.adjacent.len() - 1)].0;
            let siblings = self.subject.goals.outcomes[goal].siblings;
            let sibling = siblings.first + rng.u32(..siblings.count);
            let nearest = self.archive.nearest(goal);
            let find = nearest
                .filter(|_| rng.bool())
                .or_else(|| self.archive.reaching(sibling, rng))
                .or(nearest);
            // The state that the branch needs may already exist, in a case that calls something else.
            let find = find.filter(|_| rng.u8(..5) > 0);
            return Start {
                find: find.or_else(|| self.any_find(rng)),
                goal: Some(goal),
            };
        }
        Start {
            goal: rng
                .choice(&self.distant)
                .copied()
                .filter(|_| draw < ADJACENT_PERCENT + 3 + distant_share),
            find: self.any_find(rng).filter(|_| rng.u8(..8) > 0),
        }
    }
}
