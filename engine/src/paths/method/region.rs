//! A set of inputs, as conditions that outlive the run which found them.

use sjvm::{KeptCalls, Vm};
use solver::{TermId, Terms};

use super::witness::Witness;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Code,
    /// The machine fixed a value, or kept to the limits of a model.
    Pin,
    /// A pin that did not hold.
    Unpin,
}

#[derive(Clone, Copy)]
pub struct Condition {
    pub term: TermId,
    pub source: Source,
}

#[derive(Default)]
pub(super) struct Region {
    pub terms: Terms,
    /// Its variables are the first of `terms`.
    pub witness: Witness,
    pub calls: KeptCalls,
    pub lengths: Vec<TermId>,
    /// In the order in which Java may evaluate them.
    pub conditions: Vec<Condition>,
}

impl Region {
    pub fn new(witness: &Witness, vm: &Vm, conditions: &[Condition]) -> Self {
        let mut terms = Terms::default();
        let mut variables = witness.declare(&mut terms);
        let calls = (vm.kept_calls()).copy_into(&vm.terms, &mut terms, &mut variables);
        let copies = (vm.terms).copy_into(&terms_of(conditions), &mut terms, &variables);
        Self {
            conditions: with_terms(conditions, copies),
            lengths: witness.lengths(&variables),
            witness: witness.clone(),
            terms,
            calls,
        }
    }

    /// Some of its conditions as terms of the path that has just run, whose inputs are `variables`.
    pub fn on_path(
        &self,
        vm: &mut Vm,
        conditions: &[Condition],
        variables: &[TermId],
    ) -> Option<Vec<Condition>> {
        let copies = vm.adopt((&self.terms, &self.calls), &terms_of(conditions), variables)?;
        Some(with_terms(conditions, copies))
    }

    pub fn opposite(&mut self, at: usize) -> Condition {
        let Condition { term, source } = self.conditions[at];
        Condition {
            term: self.terms.not(term),
            source: match source {
                Source::Pin => Source::Unpin,
                Source::Code | Source::Unpin => Source::Code,
            },
        }
    }
}

pub(super) fn terms_of(conditions: &[Condition]) -> Vec<TermId> {
    conditions.iter().map(|it| it.term).collect()
}

fn with_terms(conditions: &[Condition], terms: Vec<TermId>) -> Vec<Condition> {
    let condition = |(term, &it)| Condition { term, ..it };
    terms.into_iter().zip(conditions).map(condition).collect()
}
