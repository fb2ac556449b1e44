//! A set of inputs, as conditions that outlive the run which found them.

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
    pub lengths: Vec<TermId>,
    /// In the order in which Java may evaluate them.
    pub conditions: Vec<Condition>,
}

impl Region {
    pub fn new(witness: &Witness, from: &Terms, conditions: &[Condition]) -> Self {
        let mut terms = Terms::default();
        let variables = witness.declare(&mut terms);
        Self {
            conditions: copy(from, conditions, &mut terms, &variables),
            lengths: witness.lengths(&variables),
            terms,
        }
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

/// The same conditions in another store, whose variables have these terms.
pub(super) fn copy(
    from: &Terms,
    conditions: &[Condition],
    to: &mut Terms,
    variables: &[TermId],
) -> Vec<Condition> {
    let roots: Vec<TermId> = conditions.iter().map(|it| it.term).collect();
    let copies = from.copy_into(&roots, to, variables).into_iter();
    let condition = |(term, &it)| Condition { term, ..it };
    copies.zip(conditions).map(condition).collect()
}
