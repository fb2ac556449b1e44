//! Subsumption between states whose conditions go beyond orderings.
//!
//! The wide state's variables are bound to terms of the narrow one, by matching the slots. If the
//! narrow path then implies the wide one and equal slots, the binding shows how to reach every
//! narrow tuple. Any binding is sound, and a poor one only fails the proof.

use super::matrix::Matrix;
use crate::digest::Digest;
use crate::query::Query;
use crate::{BinaryOp, Node, Relation, TermId, Terms, UnaryOp};

#[derive(Clone, Debug)]
pub(super) struct Residual {
    /// Its roots are the slots, then the conditions.
    query: Query,
    slot_count: usize,
    pub digest: Digest,
    /// The slots under the witness.
    pub sample: Matrix,
}

impl Residual {
    pub fn new(query: &Query, slot_count: usize) -> Residual {
        let values = query.evaluate(&query.witness());
        let slots = query.roots[..slot_count].iter();
        let sample = Matrix::of_values(slots.map(|slot| values[slot.index()]));
        Residual {
            query: query.clone(),
            slot_count,
            digest: query.digest(),
            sample,
        }
    }

    pub fn work(&self) -> u64 {
        50 + 12 * self.query.steps.len() as u64
    }

    /// The slots and the conditions, rebuilt over `inputs`.
    fn instantiate(&self, terms: &mut Terms, inputs: &[TermId]) -> (Vec<TermId>, Vec<TermId>) {
        let mut slots = self.query.instantiate(terms, inputs);
        let conditions = slots.split_off(self.slot_count);
        (slots, conditions)
    }

    /// Binds variables by matching slots against `targets`. The others take the narrow state's
    /// variable of the same number, or their own witness.
    fn bind(&self, terms: &mut Terms, targets: &[TermId], fallbacks: &[TermId]) -> Vec<TermId> {
        let query = &self.query;
        let mut bound = vec![None; query.steps.len()];
        for (slot, &target) in query.roots.iter().zip(targets) {
            bound[slot.index()].get_or_insert(target);
        }
        for term in query.terms().rev() {
            let Some(target) = bound[term.index()] else {
                continue;
            };
            let (node, other) = (query[term].node, terms.node(target));
            let shape = |node: Node| node.map_operands(|_| term);
            if let Node::Binary(BinaryOp::Add, a, b) = node
                && let Some(offset) = query.constant(b).filter(|_| query[a].sort.is_integer())
            {
                let offset = terms.constant(query[a].sort, offset);
                bound[a.index()].get_or_insert(terms.binary(BinaryOp::Sub, target, offset));
            } else if shape(node) == shape(other) {
                for (own, theirs) in node.operands().zip(other.operands()) {
                    if query[own].sort == terms.sort(theirs) {
                        bound[own.index()].get_or_insert(theirs);
                    }
                }
            }
        }
        let inputs = query.variables.iter().enumerate().map(|(index, variable)| {
            let sort = variable.ty.sort();
            let fallback = fallbacks.get(index).filter(|&&it| terms.sort(it) == sort);
            bound[variable.term.index()]
                .or(fallback.copied())
                .unwrap_or_else(|| terms.constant(sort, variable.witness))
        });
        inputs.collect()
    }

    pub fn subsumes(
        &self,
        narrow: &Residual,
        mut refutes: impl FnMut(&Terms, &[TermId], TermId) -> bool,
    ) -> bool {
        let mut terms = Terms::default();
        let variables = narrow.query.variables.iter();
        let inputs: Vec<TermId> = variables
            .map(|v| terms.variable_within(v.ty, narrow.query[v.term].bounds, v.witness))
            .collect();
        let (targets, path) = narrow.instantiate(&mut terms, &inputs);
        let mut pairs = self.query.roots.iter().zip(&targets);
        if pairs.any(|(&slot, &target)| self.query[slot].sort != terms.sort(target)) {
            return false;
        }
        let inputs = self.bind(&mut terms, &targets, &inputs);
        let (slots, mut claims) = self.instantiate(&mut terms, &inputs);
        for (slot, target) in slots.into_iter().zip(targets) {
            let [slot, target] = [slot, target].map(|term| match terms.sort(term).is_float() {
                true => terms.unary(UnaryOp::ToBits, term),
                false => term,
            });
            claims.push(terms.compare(Relation::Eq, slot, target));
        }
        for (variable, &input) in self.query.variables.iter().zip(&inputs) {
            let step = self.query[variable.term];
            if step.sort.is_integer() {
                let (min, max) = step.bounds;
                for (relation, limit) in [(Relation::Ge, min), (Relation::Le, max)] {
                    let limit = terms.constant(step.sort, limit as u64);
                    claims.push(terms.compare(relation, input, limit));
                }
            }
        }
        claims.into_iter().all(|claim| {
            let denial = terms.not(claim);
            terms.as_constant(claim) == Some(1)
                || path.contains(&claim)
                || refutes(&terms, &path, denial)
        })
    }
}
