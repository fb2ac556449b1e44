//! One method while the criteria add their goals to it.

use index_vec::IndexVec;
use program::analysis::branches::{Account, Standing};
use program::{Code, Insn, Method, Program};
use sjvm::{Moment, OutcomeId, Probe, WatchedMethod};

use super::{Criteria, Criterion, Outcome, OutcomeKind, add_siblings};

pub struct Body<'a> {
    pub program: &'a Program,
    pub method: &'a Method,
    pub code: &'a Code,
    /// `None` unless the method is under test. Others are watched for guidance.
    pub account: Option<&'a Account>,
    pub criteria: Criteria,
    pub watched: WatchedMethod,
    pub outcomes: &'a mut IndexVec<OutcomeId, Outcome>,
}

impl<'a> Body<'a> {
    /// The instructions that a test is asked to cover.
    pub fn written(&self) -> Vec<(u32, &'a Insn)> {
        (0..)
            .zip(&self.code.insns)
            .filter(|&(at, _)| self.is_written(at))
            .collect()
    }

    pub fn is_written(&self, at: u32) -> bool {
        self.standing(at) == Some(Standing::Written) && self.method.name != "<clinit>"
    }

    pub fn standing(&self, at: u32) -> Option<Standing> {
        Some(self.account?.standings[at as usize])
    }

    /// Makes an outcome and its siblings goals of a criterion, if that is chosen.
    fn require(&mut self, first: OutcomeId, criterion: Criterion) {
        let Outcome { insn, siblings, .. } = self.outcomes[first];
        let is_chosen = self.criteria.contains(criterion);
        // A mutant has to be reached before it can be killed.
        let leads_to_mutants = self.criteria.contains(Criterion::Mutation)
            && matches!(criterion, Criterion::Branch | Criterion::Exit);
        if self.is_written(insn) && (is_chosen || leads_to_mutants) {
            for outcome in siblings.iter() {
                let outcome = &mut self.outcomes[outcome];
                outcome.is_goal = true;
                outcome.criteria = outcome.criteria.with(criterion);
            }
        }
    }

    /// Adds sibling goals that probes count, and returns the first.
    pub fn goals(
        &mut self,
        at: u32,
        kind: OutcomeKind,
        count: usize,
        criterion: Criterion,
    ) -> OutcomeId {
        let first = add_siblings(self.outcomes, (self.method.id, at), kind, count);
        self.require(first, criterion);
        first
    }

    /// Asks for an instruction to be reached.
    pub fn mark(&mut self, at: u32, criterion: Criterion) {
        let add = || add_siblings(self.outcomes, (self.method.id, at), OutcomeKind::Reach, 1);
        let outcome = *self.watched.marks.entry(at).or_insert_with(add);
        self.require(outcome, criterion);
    }

    pub fn probe(&mut self, at: u32, moment: Moment, probe: Probe) {
        let probes = &mut self.watched.probes;
        probes.entry((at, moment)).or_default().push(probe);
    }

    pub fn starts_catch_block(&self, at: u32) -> bool {
        (self.code.handlers.iter()).any(|it| it.target == at && it.catches.is_some())
    }
}
