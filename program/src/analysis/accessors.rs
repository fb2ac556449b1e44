//! Methods that do nothing but read or write one field of their receiver, and those that Lombok wrote.

use itertools::Itertools;

use crate::{ClassId, FieldId, Insn, Method, MethodId, Operand, Program};

pub fn field_read_by(program: &Program, getter: MethodId) -> Option<FieldId> {
    match *program.insns(getter) {
        [
            Insn::GetField {
                object: 0,
                ref field,
                ..
            },
            Insn::Return { .. },
        ] if program.method(getter).arguments.len() == 1
            && program.method(getter).takes_receiver() =>
        {
            program.resolve_field(field).ok()
        }
        _ => None,
    }
}

pub fn field_written_by(program: &Program, setter: MethodId) -> Option<FieldId> {
    let method = program.method(setter);
    let is_copy = |it: &&Insn| {
        matches!(
            it,
            Insn::Move {
                src: Operand::Reg(_),
                ..
            }
        )
    };
    let insns = Vec::from_iter(program.insns(setter).iter().filter(|it| !is_copy(it)));
    match insns[..] {
        [Insn::PutField { field, .. }, Insn::Return { value: None }]
            if method.arguments.len() == 2
                && method.takes_receiver()
                && !method.is_constructor() =>
        {
            program.resolve_field(field).ok()
        }
        _ => None,
    }
}

/// Before 1.18.34, Lombok marks its code only if it is told to. It shows in a `canEqual` that shares
/// its one line with `equals`. All else on that line is its work too, and so are the plain accessors.
pub fn by_lombok(program: &Program, class: ClassId) -> Vec<MethodId> {
    let only_line = |method: &Method| {
        let lines = &program.code(method.id).ok()??.lines;
        lines
            .iter()
            .copied()
            .all_equal_value()
            .ok()
            .filter(|&it| it != 0)
    };
    let line_of =
        |name| only_line(program.declared_method(class, name, "(Ljava/lang/Object;)Z")?);
    let Some(line) = line_of("canEqual").filter(|&it| line_of("equals") == Some(it)) else {
        return Vec::new();
    };
    let is_accessor = |id| {
        field_read_by(program, id)
            .or(field_written_by(program, id))
            .is_some()
    };
    let generated = program
        .methods_of(class)
        .filter(|it| only_line(it) == Some(line) || is_accessor(it.id));
    generated.map(|it| it.id).collect()
}
