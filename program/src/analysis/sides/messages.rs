//! The instructions with which a statement logs plain values. None of them can fail, so a branch
//! that only guards such a statement leads to no handler.

use super::library::is_value;
use super::loggers::{JDK_LOGGERS, is_logger, is_logging};
use super::region::{Flow, Origin};
use crate::{CallKind, Insn, Method, MethodRef, MethodSignature, Program, Reg, Type, is_listed};

const BUILDER: &str = "java/lang/StringBuilder";

pub fn only_logs(program: &Program, host: &Method, flow: &Flow, at: u32) -> bool {
    let defined = |register: Reg| Some(&flow.code.insns[flow.definition(at, register)? as usize]);
    let is_number = |register| matches!(defined(register), Some(Insn::Move { .. }));
    match &flow.code.insns[at as usize] {
        Insn::GetStatic { field, .. } => {
            let owner = program
                .resolve_field(field)
                .map(|it| program.field(it).class);
            owner.is_ok_and(|it| program.is_subtype(host.class, it))
                || field.class.name == "java/util/logging/Level"
        }
        Insn::GetField { object, .. } => {
            host.takes_receiver() && flow.origin(at, *object) == Some(Origin::Parameter(0))
        }
        Insn::New { class, .. } => class.name == BUILDER,
        // The arguments of a call that takes any number.
        Insn::NewArray { class, lengths, .. } => is_of_objects(&class.name) && is_number(*lengths),
        Insn::ArrayStore { array, index, .. } => {
            matches!(defined(*array), Some(Insn::NewArray { class, .. }) if is_of_objects(&class.name))
                && is_number(*index)
        }
        Insn::InvokeDynamic { site, .. } => {
            site.name.starts_with("makeConcat") && takes_plain_values(&site.descriptor)
        }
        Insn::Invoke {
            kind, args, method, ..
        } if method.class.name == BUILDER => {
            let is_new = *kind != CallKind::Virtual
                || match defined(*args) {
                    Some(Insn::Invoke { method, .. }) => method.class.name == BUILDER,
                    other => matches!(other, Some(Insn::New { .. })),
                };
            is_new && builds_text(method)
        }
        Insn::Invoke { method, .. } => boxes(method) || logs(program, method),
        _ => false,
    }
}

fn is_of_objects(array: &str) -> bool {
    array == "[Ljava/lang/Object;"
}

/// Any other object's `toString` may throw.
fn takes_plain_values(descriptor: &str) -> bool {
    let is_plain = |it: &Type| is_value(it) && !matches!(it, Type::Array(_));
    MethodSignature::parse(descriptor).is_some_and(|it| it.parameters.iter().all(is_plain))
}

fn builds_text(method: &MethodRef) -> bool {
    let takes_nothing = method.descriptor.starts_with("()");
    match method.name.as_str() {
        "<init>" | "toString" => takes_nothing,
        name => name == "append" && takes_plain_values(&method.descriptor),
    }
}

fn boxes(method: &MethodRef) -> bool {
    method.name == "valueOf"
        && crate::unboxed(&method.class.name).is_some()
        && !method.descriptor.starts_with("(L")
}

/// A logger deals with the failures of its arguments' `toString`, but not of a supplier.
fn logs(program: &Program, method: &MethodRef) -> bool {
    let is_of_logger = is_listed(JDK_LOGGERS, &method.class.name)
        || (program.resolve_class(&method.class)).is_ok_and(|it| is_logger(program.class(it)));
    is_of_logger && is_logging(&method.name, &method.descriptor)
}
