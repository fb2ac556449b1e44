//! Constructors of comparisons, connectives and choices, and their simplifications.

use super::Terms;
use crate::bounds::{self, fits};
use crate::{BinaryOp, Node, Primitive, Relation, Sort, TermId, UnaryOp};

/// Rules that look through an operand stop at deeper terms, which bounds their recursion.
const MAX_REWRITE_DEPTH: u32 = 256;
/// A comparison moves into the arms of choices nested up to this deep.
const MAX_CHOICE_DEPTH: u32 = 8;

impl Terms {
    pub fn compare(&mut self, relation: Relation, a: TermId, b: TermId) -> TermId {
        let sort = self.sort(a);
        debug_assert_eq!(sort, self.sort(b));
        let (relation, a, b) = match self.should_swap(a, b) {
            true => (relation.swapped(), b, a),
            false => (relation, a, b),
        };
        if let (Some(x), Some(y)) = (self.as_constant(a), self.as_constant(b)) {
            return self.truth(relation.holds(sort, x, y));
        }
        if !sort.is_float()
            && let Some(outcome) = bounds::decide(relation, self.bounds(a), self.bounds(b))
        {
            return self.truth(outcome);
        }
        let simpler = match self.as_constant(b) {
            _ if self.depth(a) > MAX_REWRITE_DEPTH => None,
            Some(k) if sort.is_float() => self.compare_float(relation, a, sort.decode(k)),
            Some(k) => self.compare_integer(relation, a, k as i64),
            None => self.compare_pair(relation, a, b),
        };
        simpler.unwrap_or_else(|| self.condition(Node::Compare(relation, a, b)))
    }

    /// Whether two values can be told apart. All NaNs count as one, and the two zeros do not.
    pub fn differ(&mut self, a: TermId, b: TermId) -> TermId {
        if a == b || !self.sort(a).is_float() {
            return if a == b {
                self.truth(false)
            } else {
                self.compare(Relation::Ne, a, b)
            };
        }
        let [x, y] = [a, b].map(|it| self.unary(UnaryOp::ToBits, it));
        let [is_a, is_b] = [a, b].map(|it| self.compare(Relation::Eq, it, it));
        let (has_other_bits, has_number) = (self.compare(Relation::Ne, x, y), self.or(is_a, is_b));
        self.and(has_other_bits, has_number)
    }

    fn truth(&mut self, value: bool) -> TermId {
        self.constant(Sort::Bool, value.into())
    }

    fn condition(&mut self, node: Node) -> TermId {
        self.intern(node, Sort::Bool, (0, 1))
    }

    /// Compares `a` with a number that may lie outside its sort.
    fn compare_exact(&mut self, relation: Relation, a: TermId, k: i128) -> TermId {
        let sort = self.sort(a);
        if !fits((k, k), sort.range()) {
            return self.truth(relation.between(0, k));
        }
        let k = self.constant(sort, k as u64);
        self.compare(relation, a, k)
    }

    fn cannot_wrap(&self, op: BinaryOp, a: TermId, b: (i64, i64)) -> bool {
        fits(bounds::exact(op, self.bounds(a), b), self.sort(a).range())
    }

    fn compare_integer(&mut self, relation: Relation, a: TermId, k: i64) -> Option<TermId> {
        use BinaryOp::*;
        let sort = self.sort(a);
        let equality = relation.is_equality();
        let wrapped = |bits: i64| i128::from(sort.wrap(bits as u64) as i64);
        Some(match (self.node(a), self.split_constant(a)) {
            (Node::Binary(op @ (CmpL | CmpG), x, y), _) => {
                let [less, equal, greater] = [-1, 0, 1].map(|sign| relation.between(sign, k));
                let with_nan = if op == CmpL { less } else { greater };
                let ordered = match [less, equal, greater].map(|outcome| outcome != with_nan) {
                    [true, true, false] => Relation::Le,
                    [true, false, false] => Relation::Lt,
                    [false, true, true] => Relation::Ge,
                    [false, false, true] => Relation::Gt,
                    [false, true, false] => Relation::Eq,
                    _ => return Some(self.truth(with_nan)),
                };
                let ordered = self.compare(ordered, x, y);
                if with_nan { self.not(ordered) } else { ordered }
            }
            (Node::Ite(condition, x, y), _) if self.is_short_choice(a) => {
                let x = self.compare_exact(relation, x, k.into());
                let y = self.compare_exact(relation, y, k.into());
                self.ite(condition, x, y)
            }
            (Node::Unary(UnaryOp::Neg, x), _) if equality || self.bounds(x).0 > sort.range().0 => {
                let k = if equality {
                    wrapped(k.wrapping_neg())
                } else {
                    -i128::from(k)
                };
                self.compare_exact(relation.swapped(), x, k)
            }
            (Node::Unary(UnaryOp::Convert(Primitive::Long), x), _) if self.sort(x) == Sort::Int => {
                self.compare_exact(relation, x, k.into())
            }
            (_, Some((Add, x, j))) if equality => {
                self.compare_exact(relation, x, wrapped(k.wrapping_sub(j)))
            }
            (_, Some((Add, x, j))) if self.cannot_wrap(Add, x, (j, j)) => {
                self.compare_exact(relation, x, i128::from(k) - i128::from(j))
            }
            (_, Some((Xor, x, j))) if equality => self.compare_exact(relation, x, (k ^ j).into()),
            (_, Some((And, _, j))) if equality && k & !j != 0 => {
                self.truth(relation == Relation::Ne)
            }
            (Node::Binary(Sub | Xor, x, y), _) if equality && k == 0 => {
                self.compare(relation, x, y)
            }
            (Node::Binary(Sub, x, y), _) if k == 0 && self.cannot_wrap(Sub, x, self.bounds(y)) => {
                self.compare(relation, x, y)
            }
            _ => return None,
        })
    }

    /// Whether `term` is a short chain of choices in which each has a constant arm.
    fn is_short_choice(&self, mut term: TermId) -> bool {
        for _ in 0..MAX_CHOICE_DEPTH {
            term = match self.node(term) {
                Node::Ite(_, x, y) if self.as_constant(x).is_some() => y,
                Node::Ite(_, x, y) if self.as_constant(y).is_some() => x,
                node => return !matches!(node, Node::Ite(..)),
            };
        }
        false
    }

    /// The `Int` that `term` is an exact widening of.
    pub(super) fn widened_int(&self, term: TermId) -> Option<TermId> {
        match self.node(term) {
            Node::Unary(UnaryOp::Convert(Primitive::Long | Primitive::Double), x) => {
                (self.sort(x) == Sort::Int).then_some(x)
            }
            _ => None,
        }
    }

    fn compare_float(&mut self, relation: Relation, a: TermId, k: f64) -> Option<TermId> {
        if k.is_nan() {
            return Some(self.truth(relation == Relation::Ne));
        }
        let x = self.widened_int(a)?;
        let whole = match relation {
            Relation::Lt | Relation::Ge => k.ceil(),
            Relation::Le | Relation::Gt => k.floor(),
            _ if k.floor() == k => k,
            _ => return Some(self.truth(relation == Relation::Ne)),
        };
        Some(self.compare_exact(relation, x, whole as i128))
    }

    fn compare_pair(&mut self, relation: Relation, a: TermId, b: TermId) -> Option<TermId> {
        if let (Some(x), Some(y)) = (self.widened_int(a), self.widened_int(b)) {
            return Some(self.compare(relation, x, y));
        }
        if self.sort(a).is_float() {
            let never = a == b && matches!(relation, Relation::Lt | Relation::Gt);
            return never.then(|| self.truth(false));
        }
        let ((x, j), (y, k)) = (self.split_offset(a), self.split_offset(b));
        if (x != y && (j != k || j == 0)) || self.depth(b) > MAX_REWRITE_DEPTH {
            return None;
        }
        let exact = relation.is_equality()
            || a == b
            || (self.cannot_wrap(BinaryOp::Add, x, (j, j))
                && self.cannot_wrap(BinaryOp::Add, y, (k, k)));
        exact.then(|| match x == y {
            true => self.truth(relation.between(j, k)),
            false => self.compare(relation, x, y),
        })
    }

    pub fn not(&mut self, a: TermId) -> TermId {
        match self.node(a) {
            Node::Const(bits) => self.truth(bits == 0),
            Node::Not(inner) => inner,
            Node::Compare(relation, x, y) if relation.is_equality() || !self.sort(x).is_float() => {
                self.condition(Node::Compare(relation.negated(), x, y))
            }
            _ => self.condition(Node::Not(a)),
        }
    }

    pub fn and(&mut self, a: TermId, b: TermId) -> TermId {
        self.connect(Node::And, false, a, b)
    }

    pub fn or(&mut self, a: TermId, b: TermId) -> TermId {
        self.connect(Node::Or, true, a, b)
    }

    fn connect(
        &mut self,
        node: fn(TermId, TermId) -> Node,
        dominant: bool,
        a: TermId,
        b: TermId,
    ) -> TermId {
        match (self.node(a), self.node(b)) {
            (Node::Const(bits), _) if bits == u64::from(dominant) => a,
            (Node::Const(_), _) => b,
            (_, Node::Const(bits)) if bits == u64::from(dominant) => b,
            (_, Node::Const(_)) => a,
            _ if a == b => a,
            _ if self.are_opposite(a, b) => self.truth(dominant),
            _ => self.condition(node(a, b)),
        }
    }

    /// Whether one condition is, by its form, the negation of the other.
    pub(crate) fn are_opposite(&self, a: TermId, b: TermId) -> bool {
        match (self.node(a), self.node(b)) {
            (Node::Not(inner), _) => inner == b,
            (_, Node::Not(inner)) => inner == a,
            (Node::Compare(relation, x, y), other) => {
                other == Node::Compare(relation.negated(), x, y)
                    && (relation.is_equality() || !self.sort(x).is_float())
            }
            _ => false,
        }
    }

    /// `a` if `condition` holds, else `b`.
    pub fn ite(&mut self, condition: TermId, a: TermId, b: TermId) -> TermId {
        let sort = self.sort(a);
        debug_assert_eq!((self.sort(condition), self.sort(b)), (Sort::Bool, sort));
        match self.node(condition) {
            Node::Const(bits) => return if bits != 0 { a } else { b },
            Node::Not(inner) => return self.ite(inner, b, a),
            _ if a == b => return a,
            _ => {}
        }
        match (sort, self.as_constant(a), self.as_constant(b)) {
            (Sort::Bool, Some(1), _) => self.or(condition, b),
            (Sort::Bool, _, Some(0)) => self.and(condition, a),
            (Sort::Bool, Some(_), _) => {
                let otherwise = self.not(condition);
                self.and(otherwise, b)
            }
            (Sort::Bool, _, Some(_)) => {
                let otherwise = self.not(condition);
                self.or(otherwise, a)
            }
            _ => {
                let bounds = bounds::hull(self.bounds(a), self.bounds(b));
                self.operation(Node::Ite(condition, a, b), sort, bounds)
            }
        }
    }
}
