//! The static methods through which code asks its environment, or sets a context for other code.

use program::analysis::sides::loggers::is_logger;
use program::{Field, Insn, Method, MethodId, Program, closure, is_listed};

use super::demand::Asked;

/// The static methods through which an accessor may get to its context.
const MAX_HELPERS: usize = 12;

/// For a static method of a clock or an id.
pub fn gives_time_or_id(method: &Method) -> bool {
    is_listed("now randomUUID", &method.name)
}

/// One that the class under test calls only for its effect on a thread local counts too.
pub fn is_accessor(program: &Program, method: &Method, asked: &Asked) -> bool {
    let is_command = asked.depth == 0 && (asked.is_ignored || method.result.is_none());
    match is_command && !may_read(program, method) {
        true => (contexts(program, method).iter()).any(|it| is_local(program, it)),
        false => reads(program, method),
    }
}

/// Whether a static method reads the clock, draws an id, or hands out the current something.
pub fn reads(program: &Program, method: &Method) -> bool {
    may_read(program, method)
        && (program.class(method.class).is_clock_or_id() || !contexts(program, method).is_empty())
}

/// Whether its signature is that of one that [`reads`].
fn may_read(program: &Program, method: &Method) -> bool {
    match program.class(method.class).is_clock_or_id() {
        true => gives_time_or_id(method) && !method.descriptor.contains("/Clock;"),
        false => method.arguments.is_empty() && method.result.is_some(),
    }
}

fn is_local(program: &Program, field: &Field) -> bool {
    (program.load_type(&field.erased_type()))
        .is_ok_and(|it| program.extends(it, "java/lang/ThreadLocal"))
}

/// The thread locals that a static method uses, and the static fields in which other code plugs something in.
fn contexts<'p>(program: &'p Program, method: &Method) -> Vec<&'p Field> {
    let class = program.class(method.class);
    if !class.is_on_class_path() || is_logger(class) {
        return Vec::new();
    }
    let is_helper = |&it: &MethodId| {
        program.method(it).flags.is_static() && program.declaring_class(it).is_on_class_path()
    };
    let mut budget = 0..MAX_HELPERS;
    let reached = closure([method.id], |it| {
        let callees = budget.next().map(|_| program.callees(it).filter(is_helper));
        callees.into_iter().flatten()
    });
    // A field that the accessor fills itself holds a lazy value, which a test can have for real.
    let insns = || reached.iter().flat_map(|&it| program.insns(it));
    let is_filled = |id| {
        insns()
            .any(|it| matches!(it, Insn::PutStatic { field, .. } if program.refers_to(field, id)))
    };
    let is_plugged_in = |field: &Field| {
        let held = program
            .load_type(&field.erased_type())
            .map(|it| program.class(it));
        held.is_ok_and(|it| it.is_on_class_path() && !is_logger(it))
            && !field.flags.is_final()
            && !is_filled(field.id)
    };
    let read = insns().filter_map(|insn| match insn {
        Insn::GetStatic { field, .. } => program.resolve_field(field).ok(),
        _ => None,
    });
    (read.map(|it| program.field(it)))
        .filter(|it| is_local(program, it) || is_plugged_in(it))
        .collect()
}
