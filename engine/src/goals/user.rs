//! The outcomes that the user's own goals and assumptions add. They belong to no criterion.

use program::MethodId;
use sjvm::{Moment, OutcomeId, Probe};

use super::{Goals, OutcomeKind, add_siblings};

impl Goals {
    /// An outcome that the runner counts, around the calls that a test makes.
    pub fn add_for_calls(&mut self, method: MethodId, is_goal: bool) -> OutcomeId {
        let outcome = add_siblings(&mut self.outcomes, (method, 0), OutcomeKind::Operands, 1);
        self.outcomes[outcome].is_goal = is_goal;
        self.plan.outcomes += 1;
        outcome
    }

    /// One goal that any of these instructions meets.
    pub fn add_for_places(&mut self, places: &[(MethodId, u32)]) -> Option<OutcomeId> {
        let &(method, insn) = places.first()?;
        let outcome = self.add_for_calls(method, true);
        self.outcomes[outcome].insn = insn;
        for &(method, insn) in places {
            let probes = &mut self.plan.methods.entry(method).or_default().probes;
            let here = probes.entry((insn, Moment::Before)).or_default();
            here.push(Probe::Hit(outcome));
        }
        Some(outcome)
    }
}
