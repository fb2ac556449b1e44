//! The mistakes that people make: swapped or wrong arguments, a wrong constant, field or enum, a bound
//! that is off by one, a prefix that is too short, and a dropped guard, clamp, `return` or `break`.

use solver::Relation;

use super::Prelude;
use crate::analysis::sides::loggers::is_logger;
use crate::{
    CallKind, Code, Comparison, Constant, Field, FieldRef, Insn, Kind, Method, MethodRef, Operand,
    Program, STRING, Type, is_listed, starts_with_any,
};

/// The JDK's packages whose types stand for collaborators.
const GATEWAYS: &str = "java/sql/ javax/ java/net/ org/xml/ org/w3c/";

const COMPARISONS: &str = "compareTo isBefore isAfter before after";

type Slip = (Insn, Option<Prelude>);

pub fn at(program: &Program, method: &Method, code: &Code, at: usize) -> Vec<Slip> {
    let (insn, next) = (&code.insns[at], at as u32 + 1);
    let replacements = match *insn {
        Insn::Invoke {
            dst,
            args,
            method: ref callee,
            ..
        } if is_clamp(callee) => {
            let (kinds, _) = Kind::of_method(&callee.descriptor).unwrap_or_default();
            Vec::from_iter(Kind::registers(&kinds).map(|it| Insn::copy(dst, args + it.0)))
        }
        Insn::Invoke {
            kind,
            args,
            method: ref callee,
            ..
        } => {
            let preludes = wrong_arguments(program, method, (kind, args), callee).into_iter();
            return preludes
                .flatten()
                .map(|it| (insn.clone(), Some(it)))
                .collect();
        }
        // Zero and one are mostly flags, starts and steps, which other mutants change.
        Insn::Move {
            dst,
            src: Operand::Const(bits @ 2..=0xFFFF),
        } if !matches!(code.insns.get(at + 1), Some(Insn::NewArray { .. })) => {
            let with = |bits| Insn::Move {
                dst,
                src: Operand::Const(bits),
            };
            let lower = is_compared(code, at).then_some(bits - 1);
            [bits + 1].into_iter().chain(lower).map(with).collect()
        }
        Insn::Load { dst, ref constant } => {
            let shorter = |it| Insn::Load {
                dst,
                constant: Constant::String(it).into(),
            };
            let user = code.insns[at + 1..]
                .iter()
                .find(|it| !matches!(it, Insn::Move { .. }));
            Vec::from_iter(shorter_affix(constant, user).map(shorter))
        }
        Insn::GetField {
            dst,
            object,
            ref field,
        } => Vec::from_iter(neighbour(program, field).map(|field| Insn::GetField {
            dst,
            object,
            field,
        })),
        Insn::GetStatic { dst, ref field } => {
            Vec::from_iter(neighbour(program, field).map(|field| Insn::GetStatic { dst, field }))
        }
        Insn::If { test, a, b, target } => {
            let moved = other_bound(test, b).filter(|_| !is_comparison_result(code, at));
            let moved = moved.map(|b| Insn::If { test, a, b, target });
            let ways = ways_without_guard(code, at, target).into_iter();
            (ways.map(|target| Insn::Goto { target }).chain(moved)).collect()
        }
        Insn::Goto { target } if target as usize > at && starts_case(code, at + 1) => {
            vec![Insn::Goto { target: next }]
        }
        Insn::Return { value: None } if follows_call(code, at) => vec![Insn::Goto { target: next }],
        _ => Vec::new(),
    };
    Vec::from_iter(replacements.into_iter().map(|it| (it, None)))
}

fn is_clamp(callee: &MethodRef) -> bool {
    callee.class.name == "java/lang/Math" && is_listed("min max", &callee.name)
}

/// Whether a constant goes through calls into a comparison of dates or big numbers.
fn is_compared(code: &Code, at: usize) -> bool {
    let mut straight = code.insns[at..]
        .iter()
        .take_while(|it| it.targets().is_empty() && it.falls_through());
    straight
        .any(|it| matches!(it, Insn::Invoke { method, .. } if is_listed(COMPARISONS, &method.name)))
}

fn is_comparison_result(code: &Code, at: usize) -> bool {
    matches!(code.insns[..at].last(), Some(Insn::Invoke { method, .. }) if method.name.starts_with("compare"))
}

/// The bound moved away from where the mutant of its operator puts it.
fn other_bound(test: Comparison, bound: Operand) -> Option<Operand> {
    let (Operand::Const(bits), Kind::Int | Kind::Long) = (bound, test.kind) else {
        return None;
    };
    let step = match test.relation {
        Relation::Le | Relation::Gt => 1,
        Relation::Lt | Relation::Ge => -1,
        Relation::Eq | Relation::Ne => return None,
    };
    let moved = i32::try_from((bits as i64).checked_add(step)?).ok()?;
    Some(Operand::Const(i64::from(moved) as u64))
}

/// A prefix or a suffix without the separator that bounds it.
fn shorter_affix(constant: &Constant, user: Option<&Insn>) -> Option<Vec<u16>> {
    let (Constant::String(text), Insn::Invoke { method, .. }) = (constant, user?) else {
        return None;
    };
    let (&separator, rest) = match method.name.as_str() {
        "startsWith" => text.split_last()?,
        "endsWith" => text.split_first()?,
        _ => return None,
    };
    let is_letter = char::from_u32(separator.into()).is_some_and(char::is_alphanumeric);
    (!is_letter && !rest.is_empty()).then(|| rest.to_vec())
}

/// An early `return` after a call, which the code below it would undo or repeat.
fn follows_call(code: &Code, at: usize) -> bool {
    let is_jumped_to = |it: &Insn| it.targets().contains(&(at as u32 + 1));
    code.insns[..at].last().is_some_and(Insn::is_call) && code.insns[..at].iter().any(is_jumped_to)
}

pub fn logs(program: &Program, callee: &MethodRef) -> bool {
    let class = program.resolve_class(&callee.class);
    class.is_ok_and(|it| is_logger(program.class(it)))
        || callee.class.name == "java/util/logging/Logger"
}

/// Neighbours of one type change places. What goes to another class may also be wrong by itself.
fn wrong_arguments(
    program: &Program,
    caller: &Method,
    (kind, first): (CallKind, u16),
    callee: &MethodRef,
) -> Option<Vec<Prelude>> {
    let method = program.method(program.resolve_method(callee).ok()?);
    let owner = program.class(method.class);
    let is_collaborator = owner.is_on_class_path() || starts_with_any(GATEWAYS, &owner.name);
    // The words of a message are not worth a test.
    let is_message = program.extends(owner.id, "java/lang/Throwable") || logs(program, callee);
    (is_collaborator && !is_message).then_some(())?;
    let skipped = usize::from(kind != CallKind::Static);
    let registers = Kind::registers(&method.arguments).skip(skipped);
    let arguments = Vec::from_iter(registers.zip(method.erased().parameters));
    let pairs = arguments.windows(2).filter(|it| it[0].1 == it[1].1);
    let mut preludes =
        Vec::from_iter(pairs.map(|it| Prelude::Swap(first + it[0].0.0, first + it[1].0.0)));
    let outermost = |name: &'_ str| name.split('$').next().map(String::from);
    let is_own = outermost(&owner.name) == outermost(&program.class(caller.class).name);
    let is_check = kind == CallKind::Static && callee.descriptor.ends_with(")V");
    for ((register, kind), ty) in arguments.into_iter().filter(|_| !is_own && !is_check) {
        let register = first + register;
        preludes.push(match ty {
            Type::Primitive(_) => Prelude::Shift(register, kind),
            _ if ty.is_class(STRING) => Prelude::Set(register, Constant::String(vec![b'?'.into()])),
            _ => Prelude::Set(register, Constant::Number(kind.sort(), 0)),
        });
    }
    Some(preludes)
}

/// The next constant of an enum, or the next field of the same type in an object.
fn neighbour(program: &Program, named: &FieldRef) -> Option<Box<FieldRef>> {
    let field = program.field(program.resolve_field(named).ok()?);
    let is_alike = |it: &&Field| {
        it.descriptor == field.descriptor
            && it.flags.is_enum() == field.flags.is_enum()
            && it.flags.is_static() == it.flags.is_enum()
            && !it.flags.is_synthetic()
    };
    let all = Vec::from_iter(program.fields_of(field.class).filter(is_alike));
    let next = all[(all.iter().position(|it| it.id == field.id)? + 1) % all.len()];
    let owner = &program.class(field.class).name;
    (next.id != field.id).then(|| FieldRef::new(owner, &next.name, &next.descriptor).into())
}

/// Where a branch would always go if its test were left out. A guard either leaves the method at once,
/// or stands before a block that does something, or is one of several in a condition.
fn ways_without_guard(code: &Code, at: usize, target: u32) -> Vec<u32> {
    let (next, block) = (at as u32 + 1, code.insns.get(at + 1..target as usize));
    let block = block.unwrap_or_default();
    let is_loop = block
        .iter()
        .flat_map(Insn::targets)
        .any(|&it| it as usize <= at);
    let is_joined = |(other, insn): (usize, &Insn)| {
        other != at
            && matches!(*insn, Insn::If { target: shared, .. } if shared == target || shared == next)
    };
    let is_plain = block.iter().all(|it| it.targets().is_empty());
    let is_joined = code.insns.iter().enumerate().any(is_joined);
    match block.last() {
        _ if is_loop => Vec::new(),
        Some(Insn::Throw { .. } | Insn::Return { value: None }) if is_plain => vec![target],
        Some(Insn::Invoke { .. }) if is_plain => vec![next],
        Some(_) if is_joined || matches!(block.last(), Some(Insn::If { .. })) => vec![next],
        Some(Insn::Goto { .. } | Insn::Return { .. }) => vec![next, target],
        _ => Vec::new(),
    }
}

fn starts_case(code: &Code, at: usize) -> bool {
    (code.insns.iter())
        .any(|it| matches!(it, Insn::Switch { table, .. } if table.targets.contains(&(at as u32))))
}
