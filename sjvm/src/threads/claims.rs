//! Holds back the coverage of other strands until the test has waited for them.

use super::clock::{Clock, Epoch, TEST};
use crate::{Coverage, OutcomeId, Tally};

type Tallies = Vec<(OutcomeId, Tally)>;

#[derive(Clone, Default)]
pub struct Claims {
    /// Whose tallies the machine is counting, unless they are the test's own.
    counting: Option<Epoch>,
    /// The test's own, meanwhile.
    own: Tallies,
    held: Vec<(Epoch, Tallies)>,
    /// How many of those have been handed over as reached.
    reached: usize,
}

impl Claims {
    pub fn count_for(&mut self, epoch: Epoch, coverage: &mut Coverage) {
        let next = Some(epoch).filter(|it| it.strand != TEST);
        if next == self.counting {
            return;
        }
        let tallies: Tallies = coverage.drain().collect();
        match std::mem::replace(&mut self.counting, next) {
            Some(_) if tallies.is_empty() => {}
            Some(earlier) => self.held.push((earlier, tallies)),
            None => self.own = tallies,
        }
        if next.is_none() {
            coverage.restore(std::mem::take(&mut self.own));
        }
    }

    /// Hands over what the test's clock covers. The rest is reached, as where an exception follows,
    /// but a coverage tool may never see it. Returns those outcomes.
    pub fn claim(&mut self, clock: &Clock, coverage: &mut Coverage) -> Vec<OutcomeId> {
        let mut unawaited = Vec::new();
        for (at, (epoch, tallies)) in self.held.iter().enumerate() {
            for &(outcome, tally) in tallies {
                if clock.covers(*epoch) {
                    coverage.add(outcome, tally);
                } else if at >= self.reached {
                    let voided = tally.hits;
                    coverage.add(outcome, Tally { voided, ..tally });
                    unawaited.extend((tally.hits > 0).then_some(outcome));
                }
            }
        }
        self.held.retain(|it| !clock.covers(it.0));
        self.reached = self.held.len();
        unawaited
    }

    /// The path has ended, and all that it got to explains why those outcomes stay open.
    pub fn give_up(&mut self, coverage: &mut Coverage) {
        let Self { own, held, .. } = std::mem::take(self);
        for (outcome, tally) in held.into_iter().flat_map(|it| it.1).chain(own) {
            coverage.add(outcome, tally);
        }
    }
}
