//! Small faults planted in a method, one at a time, which a good test should notice.

use solver::{BinaryOp, Relation, Sort, UnaryOp};

use super::branches::{self, Standing};
use crate::{Code, Comparison, Constant, Insn, Kind, Method, MethodId, Operand, STRING};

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
    for (at, insn) in code
        .insns
        .iter()
        .enumerate()
        .filter(|(at, _)| standings[*at] == Standing::Written)
    {
        let mut add = |replacement, result, is_boundary| {
            mutants.push(Mutant {
                method: method.id,
                insn: at as u32,
                replacement,
                result,
                is_boundary,
            });
        };
        match *insn {
            Insn::If { test, a, b, target } => {
                let with = |test| Insn::If { test, a, b, target };
                add(
                    with(Comparison {
                        relation: test.relation.negated(),
                        on_nan: !test.on_nan,
                        ..test
                    }),
                    None,
                    false,
                );
                if let Some(relation) = shifted(test.relation) {
                    add(with(Comparison { relation, ..test }), None, true);
                }
            }
            Insn::Binary {
                op,
                sort,
                dst,
                a,
                b,
            } => {
                if let Some(op) = opposite(op) {
                    add(
                        Insn::Binary {
                            op,
                            sort,
                            dst,
                            a,
                            b,
                        },
                        None,
                        false,
                    );
                }
                // Changing the operator of `x * 1` or `x + 0` changes nothing, but the constant does.
                if let (
                    Operand::Const(bits @ (0 | 1)),
                    BinaryOp::Mul | BinaryOp::Div | BinaryOp::Or,
                    Sort::Int | Sort::Long,
                ) = (b, op, sort)
                {
                    add(
                        Insn::Binary {
                            op,
                            sort,
                            dst,
                            a,
                            b: Operand::Const(bits + 1),
                        },
                        None,
                        false,
                    );
                }
            }
            Insn::Unary {
                op: UnaryOp::Neg,
                dst,
                a,
                ..
            } => add(
                Insn::Move {
                    dst,
                    src: Operand::Reg(a),
                },
                None,
                false,
            ),
            Insn::Invoke {
                method: ref callee, ..
            } if callee.descriptor.ends_with(")V") && callee.name != "<init>" => {
                add(
                    Insn::Goto {
                        target: at as u32 + 1,
                    },
                    None,
                    false,
                );
            }
            Insn::Return {
                value: Some(register),
            } => {
                let is_joined = || {
                    code.insns
                        .iter()
                        .any(|it| it.targets().contains(&(at as u32)))
                };
                let constant = match code.insns[..at].last() {
                    Some(&Insn::Move {
                        dst,
                        src: Operand::Const(bits),
                    }) if dst == register && !is_joined() => Some(bits),
                    _ => None,
                };
                for result in wrong_results(method) {
                    if !matches!(result, Constant::Number(_, bits) if Some(bits) == constant) {
                        add(insn.clone(), Some(result), false);
                    }
                }
            }
            _ => {}
        }
    }
    mutants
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
