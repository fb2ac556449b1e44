//! Each operation on `int`s or `long`s whose exact result need not fit.

use program::{Insn, Operand};
use sjvm::{Moment, Probe};
use solver::{BinaryOp, UnaryOp};

use super::{Body, Criterion, OutcomeKind};

pub fn add(body: &mut Body) {
    for (at, insn) in body.written() {
        let can_overflow = match *insn {
            Insn::Unary { op, sort, .. } => op == UnaryOp::Neg && sort.is_integer(),
            Insn::Binary { op, sort, b, .. } if sort.is_integer() => match op {
                BinaryOp::Add | BinaryOp::Sub => b != Operand::Const(0),
                BinaryOp::Mul => !matches!(b, Operand::Const(0 | 1)),
                BinaryOp::Div => matches!(b, Operand::Reg(_) | Operand::Const(u64::MAX)),
                _ => false,
            },
            _ => false,
        };
        if can_overflow {
            let outcome = body.goals(at, OutcomeKind::Operands, 1, Criterion::Overflow);
            body.probe(at, Moment::Before, Probe::Overflow { outcome });
        }
    }
}
