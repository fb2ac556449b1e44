//! The mistakes that people make: swapped or wrong arguments, a wrong constant, field or enum, a
//! dropped guard, a dropped `break`.

use super::Prelude;
use crate::analysis::sides::loggers::is_logger;
use crate::{
    CallKind, Code, Constant, Field, FieldRef, Insn, Kind, Method, MethodRef, Operand, Program,
    STRING, Type, starts_with_any,
};

/// The JDK's packages whose types stand for collaborators.
const GATEWAYS: &str = "java/sql/ javax/ java/net/ org/xml/ org/w3c/";

type Slip = (Insn, Option<Prelude>);

pub fn at(program: &Program, method: &Method, code: &Code, at: usize) -> Vec<Slip> {
    let insn = &code.insns[at];
    let replacement = match *insn {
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
        } => Some(Insn::Move {
            dst,
            src: Operand::Const(bits + 1),
        })
        .filter(|_| !matches!(code.insns.get(at + 1), Some(Insn::NewArray { .. }))),
        Insn::GetField {
            dst,
            object,
            ref field,
        } => neighbour(program, field).map(|field| Insn::GetField { dst, object, field }),
        Insn::GetStatic { dst, ref field } => {
            neighbour(program, field).map(|field| Insn::GetStatic { dst, field })
        }
        Insn::If { target, .. } => without_guard(code, at, target),
        Insn::Goto { target } if target as usize > at && starts_case(code, at + 1) => {
            Some(Insn::Goto {
                target: at as u32 + 1,
            })
        }
        _ => None,
    };
    Vec::from_iter(replacement.map(|it| (it, None)))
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

/// A guard either leaves the method at once, or stands before a block that does something.
fn without_guard(code: &Code, at: usize, target: u32) -> Option<Insn> {
    let block = code.insns.get(at + 1..target as usize)?;
    block
        .iter()
        .all(|it| it.targets().is_empty())
        .then_some(())?;
    match block.last()? {
        Insn::Throw { .. } | Insn::Return { value: None } => Some(Insn::Goto { target }),
        Insn::Invoke { .. } => Some(Insn::Goto {
            target: at as u32 + 1,
        }),
        _ => None,
    }
}

fn starts_case(code: &Code, at: usize) -> bool {
    (code.insns.iter())
        .any(|it| matches!(it, Insn::Switch { table, .. } if table.targets.contains(&(at as u32))))
}
