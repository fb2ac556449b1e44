//! Methods that do nothing but read or write one field of their receiver.

use crate::{FieldId, Insn, MethodId, Operand, Program};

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
