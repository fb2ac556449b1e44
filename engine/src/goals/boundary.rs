//! Each ordering of integers with its operands one apart either way, and equal. Floats only equal.

use program::{Insn, Kind, Operand};
use sjvm::{Moment, Probe};
use solver::Relation;

use super::{Body, Criterion, OutcomeKind};

pub fn add(body: &mut Body) {
    for (at, insn) in body.written() {
        let &Insn::If { test, b, .. } = insn else {
            continue;
        };
        let exists = |&gap: &i64| match (test.kind, b) {
            _ if matches!(test.relation, Relation::Eq | Relation::Ne) => false,
            (Kind::Int, Operand::Const(bits)) => (bits as i32).checked_add(gap as i32).is_some(),
            (Kind::Long, Operand::Const(bits)) => (bits as i64).checked_add(gap).is_some(),
            (Kind::Int | Kind::Long, _) => true,
            _ => gap == 0,
        };
        for gap in [-1, 0, 1].into_iter().filter(exists) {
            let outcome = body.goals(at, OutcomeKind::Operands, 1, Criterion::Boundary);
            body.probe(at, Moment::Before, Probe::Gap { outcome, gap });
        }
    }
}
