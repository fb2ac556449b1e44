//! Checks a user's conditions before and after a call, and leaves the machine as it was.

use solver::{Sort, TermId};

use super::formula::{Call, Formula, Truth};
use crate::plan::OutcomeId;
use crate::{ForkKind, Run, Stop, Value, Vm};

/// Sets the forks of assumptions apart from others that have no instruction.
const ASSUMPTION_SITE: u64 = 0x5EED << 32;

impl Vm<'_> {
    /// Whether a call meets all these conditions. One that throws is not met.
    ///
    /// They go on the path in as few terms as possible, so that one query can meet them all.
    /// `assumed` gets those terms, and `outcome` is what a solver reaches by meeting them.
    pub fn allows(
        &mut self,
        conditions: &[Formula],
        call: &Call,
        outcome: Option<OutcomeId>,
        assumed: &mut Vec<TermId>,
    ) -> Run<bool> {
        let allows = self.unobserved(conditions, |vm| -> Run<bool> {
            let mut so_far = Truth::of(true);
            for (at, condition) in conditions.iter().enumerate() {
                if condition.may_fork() || so_far.value == false.into() {
                    if !vm.assume(so_far.value, at, outcome, assumed) {
                        return Ok(false);
                    }
                    so_far = Truth::of(true);
                }
                let truth = vm.truth_unless_thrown(condition, call)?;
                so_far = vm.combine(so_far, truth, false);
            }
            Ok(vm.assume(so_far.value, conditions.len(), outcome, assumed))
        })?;
        if let Some(outcome) = outcome.filter(|_| allows) {
            self.coverage.hit(outcome);
        }
        Ok(allows)
    }

    fn assume(
        &mut self,
        boolean: Value,
        at: usize,
        outcome: Option<OutcomeId>,
        assumed: &mut Vec<TermId>,
    ) -> bool {
        let holds = boolean.bits != 0;
        if boolean.term().is_some() {
            let condition = self.condition(boolean);
            let site = ASSUMPTION_SITE + 2 * at as u64 + u64::from(holds);
            let (taken, other, outcome) = match holds {
                // No query is spent on breaking an assumption.
                true => (condition, self.terms.constant(Sort::Bool, 0), None),
                false => (self.terms.not(condition), condition, outcome),
            };
            if self.trace.asserted.insert(taken) {
                self.fork(other, site, ForkKind::Check, outcome);
                self.trace.path.push(taken);
            }
            assumed.push(taken);
        }
        self.events.read_surroundings |= boolean.is_unstable();
        holds && !boolean.is_unstable()
    }

    /// Counts an outcome if a call that has ended meets a condition, or else how near it came.
    pub fn seek(&mut self, outcome: OutcomeId, condition: &Formula, call: &Call) {
        let truth = self.unobserved(std::slice::from_ref(condition), |vm| {
            vm.truth_unless_thrown(condition, call)
        });
        if let Some(truth) = truth.ok().filter(|it| !it.value.is_unstable()) {
            let distance = if truth.holds() { 0.0 } else { truth.gap };
            self.aim(outcome, distance, (0, 0), &[truth.value], |vm| {
                vm.condition(truth.value)
            });
        }
    }

    fn truth_unless_thrown(&mut self, condition: &Formula, call: &Call) -> Run<Truth> {
        match self.truth(condition, call) {
            Err(Stop::Throw(_)) => Ok(Truth::of(false)),
            truth => truth,
        }
    }

    /// A test will not evaluate these formulas, so what their calls cover and write must not count.
    fn unobserved<T>(&mut self, formulas: &[Formula], work: impl FnOnce(&mut Self) -> T) -> T {
        let throw_site = self.events.throw_site;
        let has_calls = (formulas.iter()).any(|it| it.any(&|it| matches!(it, Formula::Call(..))));
        let before = has_calls.then(|| (self.heap.mark(), self.coverage.drain().collect()));
        let result = work(self);
        if let Some((mark, tallies)) = before {
            let writes: Vec<_> = self.heap.writes_since(mark).collect();
            for (address, old) in writes.into_iter().rev() {
                self.heap.set(address, old);
            }
            self.coverage.restore(tallies);
        }
        self.events.throw_site = throw_site;
        result
    }
}
