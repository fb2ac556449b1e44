//! Small faults planted in a method, one at a time, which a good test should notice.

mod slips;

use itertools::Itertools;
use solver::{BinaryOp, Relation, UnaryOp};

use super::branches::{self, Standing};
use super::def_use::is_dropped;
use crate::{
    Code, Comparison, Constant, Insn, Kind, Method, MethodId, Operand, Program, Reg, STRING, Type,
    is_listed, unboxed,
};

#[derive(Clone, Debug)]
pub struct Mutant {
    pub method: MethodId,
    pub insn: u32,
    pub replacement: Insn,
    /// What happens to the registers just before.
    pub prelude: Option<Prelude>,
    pub family: Family,
}

impl Mutant {
    /// Whether only inputs on or next to a bound are likely to show it.
    pub fn moves_bound(&self) -> bool {
        let is_number = matches!(
            self.replacement,
            Insn::If { .. }
                | Insn::Move {
                    src: Operand::Const(_),
                    ..
                }
        );
        self.family == Family::Boundary || (self.family == Family::Slip && is_number)
    }

    /// The text that it has in place of another.
    pub fn text(&self) -> Option<&[u16]> {
        match &self.replacement {
            Insn::Load { constant, .. } if let Constant::String(text) = &**constant => Some(text),
            _ => None,
        }
    }

    pub fn skips_instruction(&self) -> bool {
        self.family == Family::Plain && matches!(self.replacement, Insn::Goto { .. })
    }
}

#[derive(Clone, Debug)]
pub enum Prelude {
    Set(Reg, Constant),
    /// To a box that holds zero.
    SetBoxed(Reg, solver::Primitive),
    /// To what a static method of this class returns.
    SetEmpty(Reg, &'static str, &'static str),
    /// To another number.
    Shift(Reg, Kind),
    Swap(Reg, Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A changed operator or result, or a dropped effect.
    Plain,
    /// It differs from the original only where the operands of a comparison are equal.
    Boundary,
    /// The wrong one of several like things. More of these change nothing.
    Slip,
}

/// The types for which "nothing" is a value of its own, and what makes that.
#[rustfmt::skip]
const EMPTY: [(&str, &str, &str); 5] = [
    ("java/util/List java/util/Collection java/lang/Iterable", "java/util/Collections", "emptyList()Ljava/util/List;"),
    ("java/util/Set", "java/util/Collections", "emptySet()Ljava/util/Set;"),
    ("java/util/Map", "java/util/Collections", "emptyMap()Ljava/util/Map;"),
    ("java/util/Optional", "java/util/Optional", "empty()Ljava/util/Optional;"),
    ("java/util/stream/Stream", "java/util/stream/Stream", "empty()Ljava/util/stream/Stream;"),
];

/// Changed comparisons, arithmetic and returns, dropped calls and assignments, and slips.
pub fn of_method(program: &Program, method: &Method, code: &Code) -> Vec<Mutant> {
    let standings = branches::standings(code);
    let mut mutants = Vec::new();
    for at in standings.iter().positions(|&it| it == Standing::Written) {
        let mutant = |replacement| Mutant {
            method: method.id,
            insn: at as u32,
            replacement,
            prelude: None,
            family: Family::Plain,
        };
        let slips = slips::at(program, method, code, at).into_iter();
        mutants.extend(slips.map(|(replacement, prelude)| Mutant {
            prelude,
            family: Family::Slip,
            ..mutant(replacement)
        }));
        let dropped = || {
            mutant(Insn::Goto {
                target: at as u32 + 1,
            })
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
                    family: Family::Boundary,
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
            // What an optional does when it is empty is a branch that no coverage tool sees.
            Insn::Invoke {
                ref method, args, ..
            } if method.class.name == "java/util/Optional"
                && method.name.starts_with("orElse")
                && method.descriptor.starts_with("(L") =>
            {
                mutants.push(Mutant {
                    prelude: Some(Prelude::Set(
                        args + 1,
                        Constant::Number(Kind::Long.sort(), 0),
                    )),
                    ..mutant(code.insns[at].clone())
                });
            }
            Insn::Invoke {
                ref method, dst, ..
            } => {
                let is_for_effect = method.descriptor.ends_with(")V") || is_dropped(code, at, dst);
                if is_for_effect && method.name != "<init>" && !slips::logs(program, method) {
                    // A result that is used after all must be a value of its type.
                    let nothing = Prelude::Set(dst, Constant::Number(Kind::Long.sort(), 0));
                    let prelude = (!method.descriptor.ends_with(")V")).then_some(nothing);
                    mutants.push(Mutant {
                        prelude,
                        ..dropped()
                    });
                }
            }
            Insn::PutField {
                value, ref field, ..
            } => {
                let is_blank = moved_before(code, at, value) == Some(Operand::Const(0));
                let is_idle = field.name.contains('$') || (is_blank && method.is_constructor());
                mutants.extend((!is_idle).then(dropped));
            }
            Insn::Return { value: Some(value) } => {
                let moved = moved_before(code, at, value);
                let results = wrong_results(method, value)
                    .into_iter()
                    .filter(|it| match *it {
                        Prelude::Set(_, Constant::Number(_, bits)) => {
                            moved != Some(Operand::Const(bits))
                        }
                        _ => true,
                    });
                mutants.extend(results.map(|result| Mutant {
                    prelude: Some(result),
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

fn wrong_results(method: &Method, register: Reg) -> Vec<Prelude> {
    let number = |bits| Prelude::Set(register, Constant::Number(Kind::Long.sort(), bits));
    let result = method.erased().result;
    match result.as_ref().and_then(Type::class_name) {
        Some(STRING) => vec![Prelude::Set(register, Constant::String(Vec::new()))],
        Some(name) if let Some(ty) = unboxed(name) => vec![Prelude::SetBoxed(register, ty)],
        Some(name) if let Some(row) = EMPTY.iter().find(|it| is_listed(it.0, name)) => {
            vec![Prelude::SetEmpty(register, row.1, row.2)]
        }
        _ if method.descriptor.ends_with(")Z") => vec![number(0), number(1)],
        _ => vec![number(0)],
    }
}
