//! Puts the condition of a branch into words, such as `AmountExceedsBalance`.

use engine::goals::{Outcome, OutcomeKind};
use program::{Code, Insn, Kind, Method, Operand, Program, Reg, Type};
use solver::Relation;

use super::phrases::words;

/// Something that a branch compares.
struct Named {
    words: String,
    is_flag: bool,
}

/// `way` is the outcome's position among those of its instruction.
pub fn describe(program: &Program, outcome: &Outcome, way: u32) -> Option<String> {
    let (method, code) = (
        program.method(outcome.method),
        program.code(outcome.method).ok()??,
    );
    let at = outcome.insn as usize;
    let (&Insn::If { test, a, b, .. }, OutcomeKind::Branch) = (&code.insns[at], outcome.kind)
    else {
        return None;
    };
    let name = |register| name_of(program, method, code, at, register);
    let relation = if way == 1 {
        test.relation
    } else {
        test.relation.negated()
    };
    if matches!(b, Operand::Reg(b) if test.kind == Kind::Reference && !method.flags.is_static() && (a == 0 || b == 0))
    {
        let other = name(if let (0, Operand::Reg(b)) = (a, b) {
            b
        } else {
            a
        })?;
        return (relation == Relation::Eq).then(|| other.words + "IsItself");
    }
    let left = name(a)?;
    let is = |rest: &str| Some(format!("{}Is{rest}", left.words));
    let right = match (b, relation) {
        (Operand::Reg(b), _) => name(b)?.words,
        (_, Relation::Eq) if test.kind == Kind::Reference => return is("Null"),
        (_, _) if test.kind == Kind::Reference => return None,
        (Operand::Const(_), Relation::Ne) if !left.is_flag => return None,
        (Operand::Const(0), Relation::Ne) if left.is_flag => return Some(left.words),
        (Operand::Const(0), Relation::Eq) if left.is_flag => return Some(negate(&left.words)),
        (Operand::Const(0), Relation::Lt) => return is("Negative"),
        (Operand::Const(0), Relation::Gt) => return is("Positive"),
        (Operand::Const(0), Relation::Le) => return is("NotPositive"),
        (Operand::Const(0), Relation::Ge) => return is("NotNegative"),
        (Operand::Const(bits), _) => number(test.kind, bits)?,
    };
    if left.words == right {
        // The same field of two objects.
        return Some(
            right
                + match relation {
                    Relation::Eq => "IsTheSame",
                    Relation::Ne => "Differs",
                    Relation::Lt => "IsLower",
                    Relation::Le => "IsNoHigher",
                    Relation::Gt => "IsHigher",
                    Relation::Ge => "IsNoLower",
                },
        );
    }
    let verb = match relation {
        Relation::Eq if matches!(b, Operand::Reg(_)) => "Equals",
        Relation::Ne => "DiffersFrom",
        Relation::Eq => "Is",
        Relation::Lt => "IsBelow",
        Relation::Le => "IsAtMost",
        Relation::Gt => "Exceeds",
        Relation::Ge => "IsAtLeast",
    };
    Some(format!("{}{verb}{right}", left.words))
}

fn negate(words: &str) -> String {
    if words.contains("Has") {
        return words.replacen("Has", "HasNo", 1);
    }
    match words.strip_prefix("Is") {
        None if words.contains("Is") => words.replacen("Is", "IsNot", 1),
        rest => format!("Not{}", rest.unwrap_or(words)),
    }
}

pub fn number(kind: Kind, bits: u64) -> Option<String> {
    let value = match kind {
        Kind::Float => f32::from_bits(bits as u32).into(),
        Kind::Double => f64::from_bits(bits),
        _ => bits as i64 as f64,
    };
    let is = |extreme: [i64; 2]| {
        extreme.contains(&(bits as i64)) && matches!(kind, Kind::Int | Kind::Long)
    };
    match value {
        _ if is([i32::MIN.into(), i64::MIN]) => Some("MinValue".into()),
        _ if is([i32::MAX.into(), i64::MAX]) => Some("MaxValue".into()),
        0.0 => Some("Zero".into()),
        _ if value.fract() != 0.0 || value.abs() >= 1e6 => None,
        _ if value < 0.0 => Some(format!("Minus{}", -value)),
        _ => Some(value.to_string()),
    }
}

/// Names what a register holds before instruction `at`, from the code just above it.
fn name_of(
    program: &Program,
    method: &Method,
    code: &Code,
    at: usize,
    register: Reg,
) -> Option<Named> {
    if register == 0 && !method.flags.is_static() {
        return None;
    }
    if register < code.locals {
        let local = || {
            let name = program
                .local_name(method.id, register)
                .filter(|name| name.len() > 1)?;
            Some(Named {
                is_flag: name.starts_with("is")
                    || name.starts_with("has")
                    || holds_only_flags(code, register),
                words: words(&name),
            })
        };
        return parameter(program, method, register).or_else(local);
    }
    let block = code.insns[..at].iter().enumerate().rev();
    let mut block = block.take_while(|(_, insn)| insn.targets().is_empty() && insn.falls_through());
    let (at, insn) = block.find(|(_, insn)| insn.dst() == Some(register))?;
    let inner = |register| name_of(program, method, code, at, register);
    let plain = |words| {
        Some(Named {
            words,
            is_flag: false,
        })
    };
    match insn {
        Insn::Move {
            src: Operand::Reg(src),
            ..
        } => inner(*src),
        Insn::Unary {
            op: solver::UnaryOp::Convert(_),
            a,
            ..
        } => inner(*a),
        Insn::GetField { field, object, .. }
            if field.descriptor == "Z" && field.name.starts_with("is") =>
        {
            let owner = inner(*object).map_or(String::new(), |it| it.words);
            let words = owner + &words(&field.name);
            Some(Named {
                words: words.strip_prefix("Is").unwrap_or(&words).into(),
                is_flag: true,
            })
        }
        Insn::GetField { field, .. } | Insn::GetStatic { field, .. }
            if !field.name.contains('$') =>
        {
            Some(Named {
                words: words(&field.name),
                is_flag: field.descriptor == "Z",
            })
        }
        Insn::ArrayLength { array, .. } => plain(format!("{}Length", inner(*array)?.words)),
        Insn::InstanceOf { object, class, .. } => {
            let class = words(class.name.rsplit(['/', '$']).next()?.trim_end_matches(';'));
            Some(Named {
                words: format!("{}Is{class}", inner(*object)?.words),
                is_flag: true,
            })
        }
        Insn::Invoke {
            method: callee,
            args,
            ..
        } if !callee.name.contains('$') => {
            let is_flag = callee.descriptor.ends_with('Z');
            let (name, owner) = (words(&callee.name), inner(*args).map(|it| it.words));
            let is_own = code.insns[..at]
                .iter()
                .rfind(|it| it.dst() == Some(*args))
                .is_some_and(|it| {
                    matches!(
                        it,
                        Insn::Move {
                            src: Operand::Reg(0),
                            ..
                        }
                    )
                })
                && !method.flags.is_static();
            let is_question = name.starts_with("Is") || name.starts_with("Has");
            let words = match owner {
                Some(owner) if is_question || (!is_flag && callee.descriptor.starts_with("()")) => {
                    owner + name.trim_start_matches("Get")
                }
                None if is_own && (is_question || callee.descriptor.starts_with("()")) => name
                    .trim_start_matches("Get")
                    .trim_start_matches("Is")
                    .into(),
                _ => return None,
            };
            Some(Named { words, is_flag })
        }
        _ => None,
    }
}

/// Bytecode has no booleans, but these are only ever copied, and somewhere set to 0 or 1.
fn holds_only_flags(code: &Code, local: Reg) -> bool {
    let writes = || code.insns.iter().filter(|it| it.dst() == Some(local));
    let constant = |insn: &Insn| match *insn {
        Insn::Move {
            src: Operand::Const(bits),
            ..
        } => Some(bits),
        _ => None,
    };
    writes().all(|it| matches!(it, Insn::Move { .. }))
        && writes().filter_map(constant).max() == Some(1)
}

fn parameter(program: &Program, method: &Method, register: Reg) -> Option<Named> {
    let slots = method.arguments.iter().scan(0, |next, kind| {
        Some(std::mem::replace(next, *next + kind.width()))
    });
    let position = slots
        .skip(usize::from(!method.flags.is_static()))
        .position(|slot| slot == register)?;
    let name = program.parameter_names(method.id).swap_remove(position)?;
    let is_flag = method.erased().parameters.get(position)
        == Some(&Type::Primitive(solver::Primitive::Boolean));
    Some(Named {
        words: words(&name),
        is_flag,
    })
}
