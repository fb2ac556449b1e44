//! The probes that wait for operands of a certain value: a boundary, an overflow, a failed check.

use program::analysis::checks::Check;
use program::{Insn, Kind};
use solver::{BinaryOp, Primitive, Relation, Sort, TermId, UnaryOp};

use crate::machine::coverage;
use crate::plan::OutcomeId;
use crate::{Value, Vm};

fn range(sort: Sort) -> (i64, i64) {
    if sort == Sort::Int {
        (i32::MIN.into(), i32::MAX.into())
    } else {
        (i64::MIN, i64::MAX)
    }
}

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
            _ if Relation::Eq.holds(sort, a.bits, b.bits) => 0.0,
            kind => coverage::distance(kind, a.bits, b.bits),
        };
        self.aim(
            outcome,
            distance,
            (a.bits, b.bits.wrapping_add_signed(gap)),
            &[a, b],
            |vm| {
                if gap == 0 {
                    return vm.relation(Relation::Eq, sort, a, b);
                }
                let (left, right, gap_term) = (
                    vm.term(sort, a),
                    vm.term(sort, b),
                    vm.terms.constant(sort, gap as u64),
                );
                let moved = vm.terms.binary(BinaryOp::Add, right, gap_term);
                let meets = vm.terms.compare(Relation::Eq, left, moved);
                let edge = if gap < 0 {
                    range(sort).0
                } else {
                    range(sort).1
                };
                let does_not_wrap = vm.relation(Relation::Ne, sort, b, edge.into());
                vm.terms.and(meets, does_not_wrap)
            },
        );
    }

    pub(super) fn overflow(&mut self, outcome: OutcomeId, insn: &Insn) {
        let (op, sort, a, b) = match *insn {
            Insn::Binary { op, sort, a, b, .. } => (op, sort, self.get(a), self.operand(b)),
            Insn::Unary { sort, a, .. } => (BinaryOp::Sub, sort, Value::concrete(0), self.get(a)),
            _ => return,
        };
        let ((min, max), x, y) = (
            range(sort),
            i128::from(a.as_long()),
            i128::from(b.as_long()),
        );
        let headroom = |exact: i128| {
            (i128::from(max) - exact)
                .min(exact - i128::from(min))
                .max(-1)
                + 1
        };
        let distance = match op {
            BinaryOp::Add => headroom(x + y),
            BinaryOp::Sub => headroom(x - y),
            BinaryOp::Mul => headroom(x * y),
            _ => (x - i128::from(min)) + (y + 1).abs(),
        };
        let nearer = if x < 0 { min } else { max };
        self.aim(
            outcome,
            distance as f64,
            (a.bits, nearer as u64),
            &[a, b],
            |vm| {
                let (a, b) = (vm.term(sort, a), vm.term(sort, b));
                vm.overflow_condition(op, sort, a, b)
            },
        );
    }

    fn overflow_condition(&mut self, op: BinaryOp, sort: Sort, a: TermId, b: TermId) -> TermId {
        let terms = &mut self.terms;
        let [min, max, zero, minus_one] =
            [range(sort).0, range(sort).1, 0, -1].map(|it| terms.constant(sort, it as u64));
        let both = |terms: &mut solver::Terms,
                    first: (Relation, TermId, TermId),
                    second: (Relation, TermId, TermId)| {
            let [first, second] =
                [first, second].map(|(relation, a, b)| terms.compare(relation, a, b));
            terms.and(first, second)
        };
        let (first, second) = match (op, sort) {
            (BinaryOp::Add, _) => {
                let [high, low] = [max, min].map(|it| terms.binary(BinaryOp::Sub, it, b));
                (
                    both(terms, (Relation::Gt, b, zero), (Relation::Gt, a, high)),
                    both(terms, (Relation::Lt, b, zero), (Relation::Lt, a, low)),
                )
            }
            (BinaryOp::Sub, _) => {
                let [high, low] = [max, min].map(|it| terms.binary(BinaryOp::Add, it, b));
                (
                    both(terms, (Relation::Lt, b, zero), (Relation::Gt, a, high)),
                    both(terms, (Relation::Gt, b, zero), (Relation::Lt, a, low)),
                )
            }
            (BinaryOp::Mul, Sort::Int) => {
                let [a, b, min, max] =
                    [a, b, min, max].map(|it| terms.unary(UnaryOp::Convert(Primitive::Long), it));
                let exact = terms.binary(BinaryOp::Mul, a, b);
                (
                    terms.compare(Relation::Gt, exact, max),
                    terms.compare(Relation::Lt, exact, min),
                )
            }
            (BinaryOp::Mul, _) => {
                let product = terms.binary(BinaryOp::Mul, a, b);
                let undone = terms.binary(BinaryOp::Div, product, b);
                (
                    both(terms, (Relation::Ne, b, zero), (Relation::Ne, undone, a)),
                    both(terms, (Relation::Eq, a, min), (Relation::Eq, b, minus_one)),
                )
            }
            _ => return both(terms, (Relation::Eq, a, min), (Relation::Eq, b, minus_one)),
        };
        terms.or(first, second)
    }

    pub(super) fn fails(&mut self, outcome: OutcomeId, check: Check, insn: &Insn) {
        let zero = Value::concrete(0);
        match (check, insn) {
            (Check::Null(object), _) => {
                let is_object = self.get(object).as_object().is_some();
                self.coverage.observe(outcome, is_object.into(), (0, 0));
            }
            (Check::Cast, Insn::CheckCast { object, class }) => {
                let pair = self
                    .get(*object)
                    .as_object()
                    .zip(self.program.resolve_class(class).ok());
                let passes = pair.is_none_or(|(object, class)| self.is_instance(object, class));
                self.coverage.observe(outcome, passes.into(), (0, 0));
            }
            (Check::Divisor, &Insn::Binary { sort, b, .. }) => {
                let b = self.operand(b);
                self.aim(
                    outcome,
                    b.as_long().unsigned_abs() as f64,
                    (b.bits, 0),
                    &[b],
                    |vm| vm.relation(Relation::Eq, sort, b, zero),
                );
            }
            (Check::Length(length), _) => {
                let length = self.get(length);
                let distance = (length.as_long() + 1).max(0) as f64;
                self.aim(
                    outcome,
                    distance,
                    (length.bits, u64::MAX),
                    &[length],
                    |vm| vm.relation(Relation::Lt, Sort::Int, length, zero),
                );
            }
            (Check::Index { array, index }, _) => {
                let Some(array) = self.get(array).as_object() else {
                    return;
                };
                let (index, length) = (self.get(index), self.heap.length(array));
                let distance = (index.as_long() + 1)
                    .min(length.as_long() - index.as_long())
                    .max(0);
                self.aim(
                    outcome,
                    distance as f64,
                    (index.bits, length.bits),
                    &[index, length],
                    |vm| {
                        let below = vm.relation(Relation::Lt, Sort::Int, index, zero);
                        let above = vm.relation(Relation::Ge, Sort::Int, index, length);
                        vm.terms.or(below, above)
                    },
                );
            }
            _ => {}
        }
    }
}
