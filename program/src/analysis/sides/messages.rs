//! The instructions with which a statement logs plain values. None of them can fail, so a branch
//! that only guards such a statement leads to no handler.

use super::library::is_value;
use super::loggers::is_logger;
use super::region::{Flow, Origin};
use crate::analysis::accessors::field_read_by;
use crate::{
    CallKind, FieldId, Insn, Kind, Method, MethodRef, MethodSignature, Program, Reg, Type,
    is_listed, starts_with_any,
};

const BUILDER: &str = "java/lang/StringBuilder";
const THREAD: &str = "java/lang/Thread";
const JDK_LOGGERS: &str = "java/util/logging/Logger java/lang/System$Logger";
const JDK_LEVELS: &str = "java/util/logging/Level java/lang/System$Logger$Level";

/// For an instruction on a side of the decision at `start`.
pub fn only_logs(program: &Program, host: &Method, flow: &Flow, start: u32, at: u32) -> bool {
    let defined = |register: Reg| Some(&flow.code.insns[flow.definition(at, register)? as usize]);
    let is_number = |register| matches!(defined(register), Some(Insn::Move { .. }));
    let is_receiver =
        |register| host.takes_receiver() && flow.origin(at, register) == Some(Origin::Parameter(0));
    match &flow.code.insns[at as usize] {
        Insn::GetStatic { field, .. } => {
            let owner = program
                .resolve_field(field)
                .map(|it| program.field(it).class);
            owner.is_ok_and(|it| program.is_subtype(host.class, it))
                || is_listed(JDK_LEVELS, &field.class.name)
        }
        Insn::GetField { object, .. } => is_receiver(*object),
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
        Insn::Invoke { method, .. } if boxes(method) => true,
        Insn::Invoke { args, method, .. } if field_behind(program, method).is_some() => {
            is_receiver(*args)
        }
        Insn::Invoke { args, method, .. } if method.class.name == THREAD => {
            let gives_thread =
                |it: &MethodRef| it.class.name == THREAD && it.name == "currentThread";
            gives_thread(method)
                || (method.name == "getName"
                    && matches!(defined(*args), Some(Insn::Invoke { method, .. }) if gives_thread(method)))
        }
        Insn::Invoke { args, method, .. } => {
            logs(program, method)
                && has_logger(program, flow, start, at)
                && has_text_for_message(flow, at, *args, method)
        }
        _ => false,
    }
}

/// The field that a getter of a logger hands out.
fn field_behind(program: &Program, getter: &MethodRef) -> Option<FieldId> {
    let field = field_read_by(program, program.resolve_method(getter).ok()?)?;
    let class = program
        .load_type(&program.field(field).erased_type())
        .ok()?;
    let class = program.class(class);
    (is_logger(class) || is_listed(JDK_LOGGERS, &class.name)).then_some(field)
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

fn logs(program: &Program, method: &MethodRef) -> bool {
    const VERBS: &str = "is log trace debug info warn error fatal fine config severe";
    let is_of_logger = is_listed(JDK_LOGGERS, &method.class.name)
        || (program.resolve_class(&method.class)).is_ok_and(|it| is_logger(program.class(it)));
    is_of_logger && starts_with_any(VERBS, &method.name) && !method.descriptor.contains("Supplier;")
}

/// Whether the call's receiver is a constant, or the one that the decision has just asked.
fn has_logger(program: &Program, flow: &Flow, start: u32, at: u32) -> bool {
    let field_of = |call: u32| -> Option<FieldId> {
        let Insn::Invoke {
            kind: CallKind::Virtual,
            args,
            ..
        } = flow.code.insns[call as usize]
        else {
            return None;
        };
        match &flow.code.insns[flow.definition(call, args)? as usize] {
            Insn::GetStatic { field, .. } | Insn::GetField { field, .. } => {
                program.resolve_field(field).ok()
            }
            Insn::Invoke { method, .. } => field_behind(program, method),
            _ => None,
        }
    };
    let asked = match flow.code.insns[start as usize] {
        Insn::If { a, .. } => flow.definition(start, a),
        _ => Some(start),
    };
    field_of(at).is_some_and(|field| {
        let flags = program.field(field).flags;
        flags.is_static() && flags.is_final() || asked.and_then(field_of) == Some(field)
    })
}

/// A logger deals with a failure in the `toString` of a pattern's argument, but not of the message.
fn has_text_for_message(flow: &Flow, at: u32, args: Reg, method: &MethodRef) -> bool {
    let Some(MethodSignature { parameters, .. }) = MethodSignature::parse(&method.descriptor)
    else {
        return false;
    };
    let is_message = |it: &Type| it.is_class(crate::STRING) || it.is_class(crate::OBJECT);
    let message = parameters.iter().position(is_message);
    let Some(position) = message.filter(|&it| parameters[it].is_class(crate::OBJECT)) else {
        return true;
    };
    let (kinds, _) = Kind::of_method(&method.descriptor).unwrap_or_default();
    let register = Kind::registers(&kinds)
        .nth(position)
        .map(|it| args + 1 + it.0);
    let made = register.and_then(|it| flow.definition(at, it));
    made.is_some_and(|it| match &flow.code.insns[it as usize] {
        Insn::Load { .. } => true,
        Insn::InvokeDynamic { site, .. } => site.descriptor.ends_with(")Ljava/lang/String;"),
        Insn::Invoke { method, .. } => method.descriptor.ends_with(")Ljava/lang/String;"),
        _ => false,
    })
}
