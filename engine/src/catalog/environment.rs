//! The static methods through which code asks its environment, or sets a context for other code.

use program::analysis::sides::loggers::is_logger;
use program::{Class, Field, Insn, Method, MethodId, Program, closure, is_listed};

use super::demand::Asked;

const CLOCKS: &str = "java/time/Instant java/time/LocalDate java/time/LocalDateTime \
    java/time/LocalTime java/time/OffsetDateTime java/time/OffsetTime java/time/ZonedDateTime \
    java/time/Year java/time/YearMonth java/time/MonthDay";
/// The static methods through which an accessor may get to its context.
const MAX_HELPERS: usize = 12;

pub fn is_clock_or_id(class: &Class) -> bool {
    is_listed(CLOCKS, &class.name) || class.name == "java/util/UUID"
}

/// One that the class under test calls only for its effect on a thread local counts too.
pub fn is_accessor(program: &Program, method: &Method, asked: &Asked) -> bool {
    let is_command = asked.depth == 0 && (asked.is_ignored || method.erased().result.is_none());
    reads(program, method)
        || (is_command
            && contexts(program, method)
                .iter()
                .any(|it| is_local(program, it)))
}

/// Whether a static method reads the clock, draws an id, or hands out the current something.
pub fn reads(program: &Program, method: &Method) -> bool {
    if is_clock_or_id(program.class(method.class)) {
        return is_listed("now randomUUID", &method.name) && !method.descriptor.contains("/Clock;");
    }
    method.arguments.is_empty()
        && method.erased().result.is_some()
        && !contexts(program, method).is_empty()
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
