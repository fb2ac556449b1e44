//! One group of conditions, copied out of its store in a canonical order.

use std::ops::Index;

use serde::{Deserialize, Serialize};

use crate::bounds::Bounds;
use crate::digest::{Digest, tags};
use crate::node::{Table, Variable, look_up};
use crate::{Node, Sort, TableId, TermId, Terms, UnaryOp, VarId};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Step {
    pub node: Node,
    pub sort: Sort,
    pub bounds: Bounds,
}

/// A conjunction that owns its terms. Its ids are its own, numbered in the order of a depth-first
/// walk, so two groups with the same structure give the same query.
#[derive(Clone, Default, Debug, Serialize, Deserialize)]
pub(crate) struct Query {
    pub steps: Vec<Step>,
    /// The conditions. The goal is the last.
    pub roots: Vec<TermId>,
    pub variables: Vec<Variable>,
    pub tables: Vec<Table>,
}

impl Index<TermId> for Query {
    type Output = Step;

    #[inline]
    fn index(&self, term: TermId) -> &Step {
        &self.steps[term.index()]
    }
}

impl Query {
    pub fn table(&self, table: TableId) -> &[u64] {
        &self.tables[table.0 as usize].values
    }

    #[inline]
    pub fn constant(&self, term: TermId) -> Option<u64> {
        match self[term].node {
            Node::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = TermId> + use<> {
        (0..self.steps.len()).map(TermId::at)
    }

    pub fn witness(&self) -> Vec<u64> {
        self.variables.iter().map(|it| it.witness).collect()
    }

    /// Whether it can tell one NaN from another.
    pub fn reads_float_bits(&self) -> bool {
        let reads = |step: &Step| matches!(step.node, Node::Unary(UnaryOp::ToBits, _));
        self.steps.iter().any(reads)
    }

    /// The roots, rebuilt in a store with `inputs` for the variables.
    pub fn instantiate(&self, terms: &mut Terms, inputs: &[TermId]) -> Vec<TermId> {
        let mut copies: Vec<TermId> = Vec::with_capacity(self.steps.len());
        for step in &self.steps {
            copies.push(match step.node.map_operands(|it| copies[it.index()]) {
                Node::Const(bits) => terms.constant(step.sort, bits),
                Node::Var(variable) => inputs[variable.index()],
                Node::Unary(op, a) => terms.unary(op, a),
                Node::Binary(op, a, b) => terms.binary(op, a, b),
                Node::Compare(relation, a, b) => terms.compare(relation, a, b),
                Node::Not(a) => terms.not(a),
                Node::And(a, b) => terms.and(a, b),
                Node::Or(a, b) => terms.or(a, b),
                Node::Ite(condition, a, b) => terms.ite(condition, a, b),
                Node::Select(table, index) => terms.select(step.sort, self.table(table), index),
            });
        }
        self.roots.iter().map(|root| copies[root.index()]).collect()
    }

    /// The value of an operation, given the values of earlier terms. A variable keeps its own.
    #[inline]
    pub fn compute(&self, term: TermId, values: &[u64]) -> u64 {
        let value = |term: TermId| values[term.index()];
        match self[term].node {
            Node::Const(bits) => bits,
            Node::Var(_) => value(term),
            Node::Unary(op, a) => op.apply(self[a].sort, value(a)),
            Node::Binary(op, a, b) => op.apply(self[a].sort, value(a), value(b)),
            Node::Compare(relation, a, b) => {
                relation.holds(self[a].sort, value(a), value(b)).into()
            }
            Node::Not(a) => value(a) ^ 1,
            Node::And(a, b) => value(a) & value(b),
            Node::Or(a, b) => value(a) | value(b),
            Node::Ite(condition, a, b) => value(if value(condition) != 0 { a } else { b }),
            Node::Select(table, index) => look_up(self.table(table), value(index)),
        }
    }

    /// The value of every term when the variables are `inputs`.
    pub fn evaluate(&self, inputs: &[u64]) -> Vec<u64> {
        let mut values = vec![0; self.steps.len()];
        for (variable, &input) in self.variables.iter().zip(inputs) {
            values[variable.term.index()] = input;
        }
        for term in self.terms() {
            values[term.index()] = self.compute(term, &values);
        }
        values
    }

    #[inline]
    pub fn admits(&self, term: TermId, bits: u64) -> bool {
        let (min, max) = self[term].bounds;
        (min..=max).contains(&(bits as i64))
    }

    /// The check that every model passes before it is used.
    pub fn is_satisfied_by(&self, inputs: &[u64]) -> bool {
        let mut pairs = self.variables.iter().zip(inputs);
        if !pairs.all(|(variable, &input)| self.admits(variable.term, input)) {
            return false;
        }
        let values = self.evaluate(inputs);
        self.roots.iter().all(|root| values[root.index()] != 0)
    }

    /// Covers everything but the witness.
    pub fn digest(&self) -> Digest {
        let mut words = Vec::with_capacity(2 * self.steps.len() + self.roots.len() + 1);
        words.push(self.steps.len() as u64);
        let pair = |a: TermId, b: TermId| u64::from(a.raw()) << 32 | u64::from(b.raw());
        for step in &self.steps {
            let kind = (std::mem::discriminant(&step.node), step.sort);
            match step.node {
                Node::Const(bits) => words.extend([tags(kind), bits]),
                Node::Var(id) => {
                    let ty = self.variables[id.index()].ty;
                    words.extend([tags((kind, ty)), step.bounds.0 as u64, step.bounds.1 as u64]);
                }
                Node::Unary(op, a) => words.extend([tags((kind, op)), a.raw().into()]),
                Node::Binary(op, a, b) => words.extend([tags((kind, op)), pair(a, b)]),
                Node::Compare(relation, a, b) => words.extend([tags((kind, relation)), pair(a, b)]),
                Node::Not(a) => words.extend([tags(kind), a.raw().into()]),
                Node::And(a, b) | Node::Or(a, b) => words.extend([tags(kind), pair(a, b)]),
                Node::Ite(a, b, c) => words.extend([tags(kind), pair(a, b), c.raw().into()]),
                Node::Select(table, index) => {
                    let digest = self.tables[table.0 as usize].digest;
                    words.extend([tags(kind), index.raw().into(), digest.0, digest.1]);
                }
            }
        }
        words.extend(self.roots.iter().map(|root| u64::from(root.raw())));
        Digest::of(words)
    }
}

/// Copies terms into queries, and keeps its buffers between them.
#[derive(Default)]
pub(crate) struct Extractor {
    /// For each term of the store, its copy in the current query.
    copies: Vec<Option<TermId>>,
    copied: Vec<TermId>,
    pending: Vec<TermId>,
    /// The store's id for each variable of the latest query.
    pub origins: Vec<VarId>,
}

impl Terms {
    /// The query of some terms, and this store's id for each of its variables.
    pub(crate) fn extract(&self, roots: &[TermId]) -> (Query, Vec<VarId>) {
        let (mut extractor, mut query) = (Extractor::default(), Query::default());
        extractor.extract(self, roots, &mut query);
        (query, extractor.origins)
    }

    /// The same terms in another store, in which this one's variables have these terms.
    pub fn copy_into(&self, roots: &[TermId], to: &mut Terms, variables: &[TermId]) -> Vec<TermId> {
        let (query, origins) = self.extract(roots);
        let inputs: Vec<TermId> = origins.iter().map(|it| variables[it.index()]).collect();
        query.instantiate(to, &inputs)
    }
}

impl Extractor {
    pub fn extract(&mut self, terms: &Terms, roots: &[TermId], query: &mut Query) {
        query.steps.clear();
        query.roots.clear();
        query.variables.clear();
        query.tables.clear();
        self.origins.clear();
        if self.copies.len() < terms.len() {
            self.copies.resize(terms.len(), None);
        }
        for &root in roots {
            self.pending.push(root);
            while let Some(&term) = self.pending.last() {
                let missing = |term: &TermId| self.copies[term.index()].is_none();
                if !missing(&term) {
                    self.pending.pop();
                } else if let Some(operand) = terms.node(term).operands().find(missing) {
                    self.pending.push(operand);
                } else {
                    self.copy(terms, term, query);
                    self.pending.pop();
                }
            }
            query.roots.extend(self.copies[root.index()]);
        }
        for term in self.copied.drain(..) {
            self.copies[term.index()] = None;
        }
    }

    fn copy(&mut self, terms: &Terms, term: TermId, query: &mut Query) {
        let copy = TermId::at(query.steps.len());
        let copy_of = |operand: TermId| self.copies[operand.index()].expect("operands come first");
        let node = match terms.node(term).map_operands(copy_of) {
            Node::Var(origin) => {
                self.origins.push(origin);
                query.variables.push(Variable {
                    term: copy,
                    ..terms.variable_info(origin)
                });
                Node::Var(VarId(query.variables.len() as u32 - 1))
            }
            Node::Select(table, index) => {
                query.tables.push(terms.table(table).clone());
                Node::Select(TableId(query.tables.len() as u32 - 1), index)
            }
            node => node,
        };
        query.steps.push(Step {
            node,
            sort: terms.sort(term),
            bounds: terms.bounds(term),
        });
        self.copies[term.index()] = Some(copy);
        self.copied.push(term);
    }
}
