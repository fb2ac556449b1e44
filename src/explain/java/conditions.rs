//! Terms that are conditions.

use engine::harness::inputs::Part;
use solver::{BinaryOp, Node, Primitive, Relation, Sort, TermId};

use super::{Owner, Translator};
use crate::java::{Expr, Operator};

/// A test on a table's entry is printed as ranges of the index, if there are this few.
const MAX_RANGES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// A division or an index.
    Operator,
    /// A kept call, by its position.
    Call(usize),
}

impl Translator<'_, '_> {
    pub fn condition(&mut self, term: TermId) -> Expr {
        if let Some(rest) = self.abridged() {
            return rest;
        }
        if let Some((text, units)) = self.text_test(term) {
            return self.whole(text).call("equals", [Expr::Text(units)]);
        }
        match self.terms.node(term) {
            Node::Const(bits) => Expr::Number(Primitive::Boolean, bits),
            Node::Compare(relation, a, b) => self.comparison(relation, a, b),
            Node::And(a, b) => self.condition(a).infix(Operator::And, self.condition(b)),
            Node::Or(a, b) => self.condition(a).infix(Operator::Or, self.condition(b)),
            Node::Not(inner) => match self.pushed_in(inner) {
                Some(term) => self.condition(term),
                None => !self.condition(inner),
            },
            Node::Ite(test, a, b) => Expr::Choice([test, a, b].map(|it| self.condition(it)).into()),
            _ => self.number(term).compare(Relation::Ne, Expr::int(0)),
        }
    }

    /// The negation of `&&` or `||`, as the other of them.
    fn pushed_in(&mut self, term: TermId) -> Option<TermId> {
        let node = self.terms.node(term);
        let (Node::And(a, b) | Node::Or(a, b)) = node else {
            return None;
        };
        self.text_test(term).is_none().then_some(())?;
        let (a, b) = (self.terms.not(a), self.terms.not(b));
        Some(match node {
            Node::And(..) => self.terms.or(a, b),
            _ => self.terms.and(a, b),
        })
    }

    /// The operands of a condition's outermost `&&`s, as a reader sees them.
    pub fn conjuncts(&mut self, term: TermId) -> Vec<TermId> {
        let (mut pending, mut found) = (vec![term], Vec::new());
        while let Some(term) = pending.pop() {
            match self.terms.node(term) {
                Node::And(a, b)
                    if found.len() < super::MAX_NODES && self.text_test(term).is_none() =>
                {
                    pending.extend([b, a])
                }
                Node::Not(inner) if matches!(self.terms.node(inner), Node::Or(..)) => {
                    pending.extend(self.pushed_in(inner));
                }
                _ => found.push(term),
            }
        }
        found
    }

    /// Where Java can throw on a condition unless others before it hold.
    pub fn hazards(&self, term: TermId) -> Vec<Hazard> {
        let (mut pending, mut seen) = (vec![term], rustc_hash::FxHashSet::default());
        let mut hazards = Vec::new();
        while let Some(term) = pending.pop() {
            if !seen.insert(term) {
                continue;
            }
            let (node, variable) = (self.terms.node(term), self.variable(term));
            let throws = match node {
                Node::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                    self.terms.sort(term).is_integer() && self.terms.as_constant(divisor).is_none()
                }
                Node::Select(..) => true,
                _ => variable.is_some_and(|it| matches!(it.part, Part::Element(_))),
            };
            hazards.extend(throws.then_some(Hazard::Operator));
            let text = self.text_test(term).map(|it| it.0);
            match text.or(variable.map(|it| it.input)) {
                Some(Owner::Call(at)) => {
                    let call = &self.names.calls.0[at];
                    hazards.extend(call.may_throw.then_some(Hazard::Call(at)));
                    pending.extend(call.terms(self.terms));
                }
                Some(Owner::Input(_)) => {}
                None => pending.extend(node.operands()),
            }
        }
        hazards
    }

    /// A string and what it equals, if the term tests its length and then each character.
    fn text_test(&self, term: TermId) -> Option<(Owner, Vec<u16>)> {
        matches!(self.terms.node(term), Node::And(..)).then_some(())?;
        let (mut pending, mut units) = (vec![term], Vec::new());
        let mut head: Option<(Owner, u64)> = None;
        while let Some(term) = pending.pop() {
            match self.terms.node(term) {
                Node::And(a, b) => pending.extend([b, a]),
                Node::Compare(Relation::Eq, a, b) => {
                    let (variable, value) = (self.variable(a)?, self.terms.as_constant(b)?);
                    let next = (variable.input, Part::Element(units.len()));
                    match head {
                        None if variable.part == Part::Length => {
                            head = Some((variable.input, value))
                        }
                        Some((owner, _)) if (owner, variable.part) == next => {
                            units.push(value as u16)
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            }
        }
        let (owner, length) = head?;
        (self.is_text(owner) && length == units.len() as u64).then_some((owner, units))
    }

    /// A comparison of a string's length that says whether it is empty.
    fn emptiness(&mut self, relation: Relation, a: TermId, b: TermId) -> Option<Expr> {
        let length = self.variable(a).filter(|it| it.part == Part::Length)?;
        self.is_text(length.input).then_some(())?;
        let is_empty = match (relation, self.terms.as_constant(b)?) {
            (Relation::Eq | Relation::Le, 0) | (Relation::Lt, 1) => true,
            (Relation::Ne | Relation::Gt, 0) | (Relation::Ge, 1) => false,
            _ => return None,
        };
        let test = self.whole(length.input).call("isEmpty", []);
        Some(if is_empty { test } else { !test })
    }

    /// An `int` that the code uses as a boolean.
    pub(super) fn boolean(&mut self, term: TermId) -> Expr {
        let zero = self.terms.constant(Sort::Int, 0);
        let condition = self.terms.compare(Relation::Ne, term, zero);
        self.condition(condition)
    }

    fn joined(&mut self, a: TermId, operator: Operator, b: TermId) -> Expr {
        self.boolean(a).infix(operator, self.boolean(b))
    }

    fn is_boolean(&self, term: TermId, depth: usize) -> bool {
        match self.terms.node(term) {
            Node::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, a, b) if depth > 0 => {
                self.is_boolean(a, depth - 1) && self.is_boolean(b, depth - 1)
            }
            Node::Ite(_, a, b) => {
                let arms = [a, b].map(|it| self.terms.as_constant(it));
                self.terms.sort(term) == Sort::Int && matches!(arms, [Some(0..=1), Some(0..=1)])
            }
            _ => (self.variable(term)).is_some_and(|it| it.ty == Primitive::Boolean),
        }
    }

    /// A comparison of booleans as Java writes it.
    fn logic(&mut self, relation: Relation, a: TermId, b: TermId) -> Option<Expr> {
        const DEPTH: usize = 8;
        (matches!(relation, Relation::Eq | Relation::Ne) && self.is_boolean(a, DEPTH))
            .then_some(())?;
        let Some(constant) = self.terms.as_constant(b) else {
            self.is_boolean(b, DEPTH).then_some(())?;
            return Some(self.joined(a, Operator::Compare(relation), b));
        };
        let holds = match (self.variable(a), self.terms.node(a)) {
            (Some(variable), _) => self.name(variable),
            (_, Node::Binary(BinaryOp::And, x, y)) => self.joined(x, Operator::And, y),
            (_, Node::Binary(BinaryOp::Or, x, y)) => self.joined(x, Operator::Or, y),
            _ => return None,
        };
        let is_true = relation.holds(Sort::Int, 1, constant);
        Some(if is_true { holds } else { !holds })
    }

    /// A test on a table's entry as one on the index, as for `Character.isDigit`.
    fn ranges(&mut self, relation: Relation, a: TermId, b: TermId) -> Option<TermId> {
        let (Node::Select(table, index), Some(k)) = (self.terms.node(a), self.terms.as_constant(b))
        else {
            return None;
        };
        let holds = |entry| relation.holds(self.terms.sort(a), entry, k);
        let (values, by_default) = (self.terms.table_values(table), holds(0));
        let unusual: Vec<u64> = (0..values.len() as u64)
            .filter(|&it| holds(values[it as usize]) != by_default)
            .collect();
        let runs: Vec<&[u64]> = unusual.chunk_by(|a, b| a + 1 == *b).collect();
        (runs.len() <= MAX_RANGES).then_some(())?;
        let terms = &mut *self.terms;
        let mut any = terms.constant(Sort::Bool, 0);
        for run in runs {
            let [low, high] = [run[0], run[run.len() - 1]].map(|it| terms.constant(Sort::Int, it));
            let above = terms.compare(Relation::Ge, index, low);
            let below = terms.compare(Relation::Le, index, high);
            let within = match low == high {
                true => terms.compare(Relation::Eq, index, low),
                false => terms.and(above, below),
            };
            any = terms.or(any, within);
        }
        Some(if by_default { terms.not(any) } else { any })
    }

    fn comparison(&mut self, relation: Relation, a: TermId, b: TermId) -> Expr {
        if let Some(logic) = self.logic(relation, a, b) {
            return logic;
        }
        if let Some(emptiness) = self.emptiness(relation, a, b) {
            return emptiness;
        }
        if let Some(ranges) = self.ranges(relation, a, b) {
            return self.condition(ranges);
        }
        let is_char = self.is_char(a);
        let (a, b) = self.promoted(a, b);
        let left = self.number(a);
        let right = match is_char {
            true => self.like_char(b),
            false => self.number(b),
        };
        left.compare(relation, right)
    }
}
