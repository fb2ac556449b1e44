//! The probes that wait for operands of a certain value: a boundary, an overflow, a failed check.

use program::analysis::checks::Check;
use program::{Insn, Kind};
use solver::Relation::{Eq, Ge, Gt, Lt, Ne};
use solver::{BinaryOp, Primitive, Sort, TermId, Terms, UnaryOp};

use crate::machine::coverage;
use crate::plan::OutcomeId;
use crate::{Value, Vm};

impl Vm<'_> {
    pub(super) fn gap(&mut self, outcome: OutcomeId, gap: i64, insn: &Insn) {
        let &Insn::If { test, a, b, .. } = insn else {
            return;
        };
        let (a, b, sort) = (self.get(a), self.operand(b), test.kind.sort());
        let distance = match test.kind {
            Kind::Int | Kind::Long => {
                (i128::from(a.as_long()) - i128::from(b.as_long()) - i128::from(gap)).abs() as f64
            }
            _ if Eq.holds(sort, a.bits, b.bits) => 0.0,
            kind => coverage::distance(kind, a.bits, b.bits),
        };
        let compared = (a.bits, b.bits.wrapping_add_signed(gap));
        self.aim(outcome, distance, compared, &[a, b], |vm| {
            if gap == 0 {
                return vm.relation(Eq, sort, a, b);
            }
            let [left, right, gap_term] = [a, b, gap.into()].map(|it| vm.term(sort, it));
            let moved = vm.terms.binary(BinaryOp::Add, right, gap_term);
            let meets = vm.terms.compare(Eq, left, moved);
            let (min, max) = sort.range();
            let edge = if gap < 0 { min } else { max };
            let does_not_wrap = vm.relation(Ne, sort, b, edge.into());
            vm.terms.and(meets, does_not_wrap)
        });
    }

    pub(super) fn overflow(&mut self, outcome: OutcomeId, insn: &Insn) {
        let (op, sort, a, b) = match *insn {
            Insn::Binary { op, sort, a, b, .. } => (op, sort, self.get(a), self.operand(b)),
            Insn::Unary { sort, a, .. } => (BinaryOp::Sub, sort, Value::concrete(0), self.get(a)),
            _ => return,
        };
        let (min, max) = sort.range();
        let [x, y, low, high] = [a.as_long(), b.as_long(), min, max].map(i128::from);
        let headroom = |exact: i128| (high - exact).min(exact - low).max(-1) + 1;
        let distance = match op {
            BinaryOp::Add => headroom(x + y),
            BinaryOp::Sub => headroom(x - y),
            BinaryOp::Mul => headroom(x * y),
            _ => (x - low) + (y + 1).abs(),
        };
        let nearer = if x < 0 { min } else { max };
        let compared = (a.bits, nearer as u64);
        self.aim(outcome, distance as f64, compared, &[a, b], |vm| {
            let (a, b) = (vm.term(sort, a), vm.term(sort, b));
            overflows(&mut vm.terms, op, sort, a, b)
        });
    }

    pub(super) fn fails(&mut self, outcome: OutcomeId, check: Check, insn: &Insn) {
        let zero = Value::concrete(0);
        match (check, insn) {
            (Check::Null(object), _) => {
                let is_object = self.get(object).as_object().is_some();
                self.coverage.observe(outcome, is_object.into(), (0, 0));
            }
            (Check::Cast, Insn::CheckCast { object, class }) => {
                let class = self.program.resolve_class(class).ok();
                let pair = self.get(*object).as_object().zip(class);
                let passes = pair.is_none_or(|(object, class)| self.is_instance(object, class));
                self.coverage.observe(outcome, passes.into(), (0, 0));
            }
            (Check::Divisor, &Insn::Binary { sort, b, .. }) => {
                let b = self.operand(b);
                let distance = b.as_long().unsigned_abs() as f64;
                let is_zero = |vm: &mut Self| vm.relation(Eq, sort, b, zero);
                self.aim(outcome, distance, (b.bits, 0), &[b], is_zero);
            }
            (Check::Length(length), _) => {
                let length = self.get(length);
                let distance = (length.as_long() + 1).max(0) as f64;
                self.aim(
                    outcome,
                    distance,
                    (length.bits, u64::MAX),
                    &[length],
                    |vm| vm.relation(Lt, Sort::Int, length, zero),
                );
            }
            (Check::Index { array, index }, _) => {
                let Some(array) = self.get(array).as_object() else {
                    return;
                };
                let (index, length) = (self.get(index), self.heap.length(array));
                let room = (index.as_long() + 1).min(length.as_long() - index.as_long());
                let (distance, compared) = (room.max(0) as f64, (index.bits, length.bits));
                self.aim(outcome, distance, compared, &[index, length], |vm| {
                    let below = vm.relation(Lt, Sort::Int, index, zero);
                    let above = vm.relation(Ge, Sort::Int, index, length);
                    vm.terms.or(below, above)
                });
            }
            _ => {}
        }
    }
}

fn overflows(terms: &mut Terms, op: BinaryOp, sort: Sort, a: TermId, b: TermId) -> TermId {
    let (min, max) = sort.range();
    let [min, max, zero, minus_one] = [min, max, 0, -1].map(|it| terms.constant(sort, it as u64));
    let both = |terms: &mut Terms, comparisons: [_; 2]| {
        let [first, second] = comparisons.map(|(relation, a, b)| terms.compare(relation, a, b));
        terms.and(first, second)
    };
    let negates_min = [(Eq, a, min), (Eq, b, minus_one)];
    let ways = match (op, sort) {
        (BinaryOp::Add, _) => {
            let [high, low] = [max, min].map(|it| terms.binary(BinaryOp::Sub, it, b));
            [
                [(Gt, b, zero), (Gt, a, high)],
                [(Lt, b, zero), (Lt, a, low)],
            ]
        }
        (BinaryOp::Sub, _) => {
            let [high, low] = [max, min].map(|it| terms.binary(BinaryOp::Add, it, b));
            [
                [(Lt, b, zero), (Gt, a, high)],
                [(Gt, b, zero), (Lt, a, low)],
            ]
        }
        (BinaryOp::Mul, Sort::Int) => {
            let [a, b, min, max] =
                [a, b, min, max].map(|it| terms.unary(UnaryOp::Convert(Primitive::Long), it));
            let exact = terms.binary(BinaryOp::Mul, a, b);
            let (above, below) = (terms.compare(Gt, exact, max), terms.compare(Lt, exact, min));
            return terms.or(above, below);
        }
        (BinaryOp::Mul, _) => {
            let product = terms.binary(BinaryOp::Mul, a, b);
            let undone = terms.binary(BinaryOp::Div, product, b);
            [[(Ne, b, zero), (Ne, undone, a)], negates_min]
        }
        _ => return both(terms, negates_min),
    };
    let [first, second] = ways.map(|it| both(terms, it));
    terms.or(first, second)
}
