//! A set of inputs, as conditions that outlive the run which found them.

use rustc_hash::FxHashMap;
use solver::{Node, TermId, Terms};

use super::inputs::Witness;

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
    let mut copier = Copier {
        from,
        to,
        variables,
        copies: FxHashMap::default(),
    };
    let copies = conditions.iter().map(|&it| Condition {
        term: copier.copy(it.term),
        ..it
    });
    copies.collect()
}

struct Copier<'a> {
    from: &'a Terms,
    to: &'a mut Terms,
    variables: &'a [TermId],
    copies: FxHashMap<TermId, TermId>,
}

impl Copier<'_> {
    fn copy(&mut self, term: TermId) -> TermId {
        if let Some(&copy) = self.copies.get(&term) {
            return copy;
        }
        let (node, sort) = (self.from.node(term), self.from.sort(term));
        let operands: Vec<TermId> = node.operands().map(|it| self.copy(it)).collect();
        let copy = match node {
            Node::Const(bits) => self.to.constant(sort, bits),
            Node::Var(variable) => self.variables[variable.0 as usize],
            Node::Unary(op, _) => self.to.unary(op, operands[0]),
            Node::Binary(op, ..) => self.to.binary(op, operands[0], operands[1]),
            Node::Compare(relation, ..) => self.to.compare(relation, operands[0], operands[1]),
            Node::Not(_) => self.to.not(operands[0]),
            Node::And(..) => self.to.and(operands[0], operands[1]),
            Node::Or(..) => self.to.or(operands[0], operands[1]),
            Node::Ite(..) => self.to.ite(operands[0], operands[1], operands[2]),
            Node::Select(table, _) => {
                self.to
                    .select(sort, self.from.table_values(table), operands[0])
            }
        };
        self.copies.insert(term, copy);
        copy
    }
}
