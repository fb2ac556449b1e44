//! Small faults planted in a method, one at a time, which a good test should notice.

use itertools::Itertools;
use solver::{BinaryOp, Relation, UnaryOp};

use super::branches::{self, Standing};
use crate::{Code, Comparison, Constant, Insn, Kind, Method, MethodId, Operand, Reg, STRING};

#[derive(Clone, Debug)]
pub struct Mutant {
    pub method: MethodId,
    pub insn: u32,
    pub replacement: Insn,
    /// What a `return` returns instead.
    pub result: Option<Constant>,
    /// It differs from the original only where the operands of a comparison are equal.
    pub is_boundary: bool,
}

/// Changed comparisons, arithmetic, constants and returns, and dropped calls.
pub fn of_method(method: &Method, code: &Code) -> Vec<Mutant> {
    let standings = branches::standings(code);
    let mut mutants = Vec::new();
    for at in standings.iter().positions(|&it| it == Standing::Written) {
        let mutant = |replacement| Mutant {
            method: method.id,
            insn: at as u32,
            replacement,
            result: None,
            is_boundary: false,
        };
        match code.insns[at] {
            Insn::If { test, a, b, target } => {
                let with = |test| mutant(Insn::If { test, a, b, target });
                mutants.push(with(Comparison {
                    relation: test.relation.negated(),
                    on_nan: !test.on_nan,
                    ..test
                }));
                mutants.extend(shifted(test.relation).map(|relation| Mutant {
                    is_boundary: true,
                    ..with(Comparison { relation, ..test })
                }));
            }
            Insn::Binary {
                op,
                sort,
                dst,
                a,
                b,
            } => {
                let with = |op, b| Insn::Binary {
                    op,
                    sort,
                    dst,
                    a,
                    b,
                };
                mutants.extend(opposite(op).map(|op| mutant(with(op, b))));
                // Changing the operator of `x * 1` or `x + 0` changes nothing, but the constant does.
                if let Operand::Const(bits @ (0 | 1)) = b
                    && matches!(op, BinaryOp::Mul | BinaryOp::Div | BinaryOp::Or)
                    && sort.is_integer()
                {
                    mutants.push(mutant(with(op, Operand::Const(bits + 1))));
                }
            }
            Insn::Unary { op, dst, a, .. } => {
                mutants.extend((op == UnaryOp::Neg).then(|| mutant(Insn::copy(dst, a))));
            }
            Insn::Invoke { ref method, .. } => {
                let target = at as u32 + 1;
                if method.descriptor.ends_with(")V") && method.name != "<init>" {
                    mutants.push(mutant(Insn::Goto { target }));
                }
            }
            Insn::Return { value: Some(value) } => {
                let moved = moved_before(code, at, value);
                let results = wrong_results(method).into_iter().filter(|it| match *it {
                    Constant::Number(_, bits) => moved != Some(Operand::Const(bits)),
                    _ => true,
                });
                mutants.extend(results.map(|result| Mutant {
                    result: Some(result),
                    ..mutant(code.insns[at].clone())
                }));
            }
            _ => {}
        }
    }
    mutants
}

/// What the instruction before has moved into a register, if that is the only way here.
fn moved_before(code: &Code, at: usize, register: Reg) -> Option<Operand> {
    let is_joined = || (code.insns.iter()).any(|it| it.targets().contains(&(at as u32)));
    match *code.insns[..at].last()? {
        Insn::Move { dst, src } if dst == register && !is_joined() => Some(src),
        _ => None,
    }
}

fn shifted(relation: Relation) -> Option<Relation> {
    match relation {
        Relation::Lt => Some(Relation::Le),
        Relation::Le => Some(Relation::Lt),
        Relation::Gt => Some(Relation::Ge),
        Relation::Ge => Some(Relation::Gt),
        Relation::Eq | Relation::Ne => None,
    }
}

fn opposite(op: BinaryOp) -> Option<BinaryOp> {
    Some(match op {
        BinaryOp::Add => BinaryOp::Sub,
        BinaryOp::Sub => BinaryOp::Add,
        BinaryOp::Mul => BinaryOp::Div,
        BinaryOp::Div | BinaryOp::Rem => BinaryOp::Mul,
        BinaryOp::And => BinaryOp::Or,
        BinaryOp::Or | BinaryOp::Xor => BinaryOp::And,
        BinaryOp::Shl => BinaryOp::Shr,
        BinaryOp::Shr | BinaryOp::Ushr => BinaryOp::Shl,
        _ => return None,
    })
}

fn wrong_results(method: &Method) -> Vec<Constant> {
    let number = |bits| Constant::Number(Kind::Long.sort(), bits);
    match method.erased().result {
        Some(ty) if ty.is_class(STRING) => vec![Constant::String(Vec::new())],
        _ if method.descriptor.ends_with(")Z") => vec![number(0), number(1)],
        _ => vec![number(0)],
    }
}
