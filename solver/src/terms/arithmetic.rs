//! Constructors of numeric terms, and their simplifications.

use super::Terms;
use crate::bounds::{self, fill, fits, widen};
use crate::{BinaryOp, Node, Primitive, Sort, TermId, UnaryOp};

impl Terms {
    pub fn unary(&mut self, op: UnaryOp, a: TermId) -> TermId {
        let operand = self.sort(a);
        let sort = op.result_sort(operand);
        match (op, self.node(a)) {
            (_, Node::Const(bits)) => return self.constant(sort, op.apply(operand, bits)),
            (UnaryOp::Neg, Node::Unary(UnaryOp::Neg, inner))
            | (UnaryOp::ToBits, Node::Unary(UnaryOp::FromBits, inner))
            | (UnaryOp::FromBits, Node::Unary(UnaryOp::ToBits, inner)) => return inner,
            (UnaryOp::Abs, Node::Unary(UnaryOp::Abs, _)) => return a,
            (UnaryOp::Abs, _) if sort.is_integer() && self.bounds(a).0 >= 0 => return a,
            (UnaryOp::Convert(to), _) => {
                if let Some(simpler) = self.simplify_cast(to, a) {
                    return simpler;
                }
            }
            _ => {}
        }
        let bounds = bounds::unary(op, operand, self.bounds(a));
        self.operation(Node::Unary(op, a), sort, bounds)
    }

    fn simplify_cast(&mut self, to: Primitive, a: TermId) -> Option<TermId> {
        let holds_it = |range| fits(widen(self.bounds(a)), range);
        if to.sort() == self.sort(a) && to.range().is_none_or(holds_it) {
            return Some(a);
        }
        // The first cast lost nothing, so the second can start from the original.
        let original = self.widened_int(a)?;
        Some(self.unary(UnaryOp::Convert(to), original))
    }

    pub fn binary(&mut self, op: BinaryOp, a: TermId, b: TermId) -> TermId {
        let operands = self.sort(a);
        debug_assert_eq!(
            self.sort(b),
            if op.is_shift() { Sort::Int } else { operands }
        );
        let sort = op.result_sort(operands);
        let (a, b) = if op.is_commutative() && self.should_swap(a, b) {
            (b, a)
        } else {
            (a, b)
        };
        let simpler = match (self.as_constant(a), self.as_constant(b)) {
            (Some(x), Some(y)) => Some(self.constant(sort, op.apply(operands, x, y))),
            _ if operands.is_float() => None,
            (_, Some(k)) => self.simplify_with_constant(op, a, k as i64),
            (Some(0), _) if op == BinaryOp::Sub => Some(self.unary(UnaryOp::Neg, b)),
            _ => self.simplify_pair(op, a, b),
        };
        simpler.unwrap_or_else(|| {
            let bounds = bounds::binary(op, operands, self.bounds(a), self.bounds(b));
            self.operation(Node::Binary(op, a, b), sort, bounds)
        })
    }

    fn with_constant(&mut self, op: BinaryOp, a: TermId, k: i64) -> TermId {
        let sort = if op.is_shift() {
            Sort::Int
        } else {
            self.sort(a)
        };
        let k = self.constant(sort, k as u64);
        self.binary(op, a, k)
    }

    /// Takes `term` apart if it is an integer operation with a constant on the right.
    #[inline]
    pub(super) fn split_constant(&self, term: TermId) -> Option<(BinaryOp, TermId, i64)> {
        match self.node(term) {
            Node::Binary(op, a, b) if self.sort(a).is_integer() => {
                Some((op, a, self.as_constant(b)? as i64))
            }
            _ => None,
        }
    }

    /// `term` as a base plus a constant, which may be 0.
    #[inline]
    pub(super) fn split_offset(&self, term: TermId) -> (TermId, i64) {
        match self.split_constant(term) {
            Some((BinaryOp::Add, base, offset)) => (base, offset),
            _ => (term, 0),
        }
    }

    fn simplify_with_constant(&mut self, op: BinaryOp, a: TermId, k: i64) -> Option<TermId> {
        use BinaryOp::*;
        let sort = self.sort(a);
        let (min, max) = self.bounds(a);
        let last_bit = i64::from(sort.width() - 1);
        let is_power = k > 0 && k.count_ones() == 1;
        Some(match (op, k) {
            (Add | Sub | Or | Xor | Shl | Shr | Ushr, 0) | (Mul | Div, 1) | (And, -1) => a,
            (Sub, _) => self.with_constant(Add, a, k.wrapping_neg()),
            (Mul | Div, -1) => self.unary(UnaryOp::Neg, a),
            (Or, -1) => self.constant(sort, u64::MAX),
            (Shl | Shr | Ushr, _) if k & last_bit != k => self.with_constant(op, a, k & last_bit),
            (Ushr, _) if min >= 0 => self.with_constant(Shr, a, k),
            (And, _) if min >= 0 && fill(max) & !k == 0 => a,
            (And, _) if min >= 0 && fill(max) & k == 0 => self.constant(sort, 0),
            (Rem, 1..) if -k < min && max < k => a,
            (Rem, _) if min >= 0 && is_power => self.with_constant(And, a, k - 1),
            (Min, _) if max <= k => a,
            (Max, _) if min >= k => a,
            _ => return self.merge_constants(op, a, k),
        })
    }

    /// Simplifies `(x inner j) op k`.
    fn merge_constants(&mut self, op: BinaryOp, a: TermId, k: i64) -> Option<TermId> {
        use BinaryOp::*;
        let sort = self.sort(a);
        let (inner, x, j) = self.split_constant(a)?;
        let (min, max) = widen(self.bounds(x));
        let width = i64::from(sort.width());
        let product_fits = || fits(bounds::exact(Mul, self.bounds(x), (j, j)), sort.range());
        Some(match (inner, op) {
            _ if inner == op && op.is_commutative() => {
                self.with_constant(op, x, op.apply(sort, j as u64, k as u64) as i64)
            }
            (Shl, Shl) | (Shr, Shr) | (Ushr, Ushr) if j + k < width => {
                self.with_constant(op, x, j + k)
            }
            (Shl, Shr) if j == k && fits((min << j, max << j), sort.range()) => x,
            (Mul, Div) if j == k && product_fits() => x,
            (Mul, Rem) if j == k && product_fits() => self.constant(sort, 0),
            (Shl, And) if k >> j == 0 => self.constant(sort, 0),
            (Or, And) if j & k == k => self.constant(sort, k as u64),
            _ => return None,
        })
    }

    fn simplify_pair(&mut self, op: BinaryOp, a: TermId, b: TermId) -> Option<TermId> {
        use BinaryOp::*;
        let (left, right) = (self.bounds(a), self.bounds(b));
        match op {
            Sub | Xor | Rem | CmpL | CmpG if a == b => {
                Some(self.constant(op.result_sort(self.sort(a)), 0))
            }
            And | Or | Min | Max if a == b => Some(a),
            Min | Max if left.1 <= right.0 => Some(if op == Min { a } else { b }),
            Min | Max if right.1 <= left.0 => Some(if op == Min { b } else { a }),
            Add | Sub => self.simplify_sum(op, a, b),
            Xor => self
                .other_operand(Xor, a, b)
                .or(self.other_operand(Xor, b, a)),
            _ => None,
        }
    }

    /// `y`, if `whole` is `part op y` or `y op part`.
    fn other_operand(&self, op: BinaryOp, whole: TermId, part: TermId) -> Option<TermId> {
        match self.node(whole) {
            Node::Binary(found, x, y) if found == op && x == part => Some(y),
            Node::Binary(found, x, y) if found == op && y == part => Some(x),
            _ => None,
        }
    }

    fn simplify_sum(&mut self, op: BinaryOp, a: TermId, b: TermId) -> Option<TermId> {
        use BinaryOp::{Add, Sub};
        let ((x, j), (y, k)) = (self.split_offset(a), self.split_offset(b));
        if j != 0 || k != 0 {
            // Offsets move outwards, where they meet and cancel.
            let bases = self.binary(op, x, y);
            let offset = op.apply(self.sort(a), j as u64, k as u64);
            return Some(self.with_constant(Add, bases, offset as i64));
        }
        match (op, self.node(a), self.node(b)) {
            (Add, Node::Binary(Sub, x, y), _) if y == b => Some(x),
            (Add, _, Node::Binary(Sub, x, y)) if y == a => Some(x),
            (Sub, _, Node::Binary(Sub, x, y)) if x == a => Some(y),
            (Sub, ..) => self.other_operand(Add, a, b),
            _ => None,
        }
    }
}
