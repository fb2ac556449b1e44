//! The targets of a reflective call whose class and name stand in the same method.

use super::region::Flow;
use crate::{ClassId, Constant, Insn, Method, Program, Reg};

/// The methods that `Method.invoke` can call here, if the instruction is such a call.
pub fn reflected<'p>(program: &'p Program, flow: &Flow, at: u32) -> Option<Vec<&'p Method>> {
    let method = arguments_of(flow, at, "java/lang/reflect/Method", &["invoke"])?;
    let lookup = flow.definition(at, method)?;
    let finders = ["getMethod", "getDeclaredMethod"];
    let class = arguments_of(flow, lookup, "java/lang/Class", &finders)?;
    let name = text(flow, lookup, class + 1)?;
    let owners = program.supertypes(named_class(program, flow, lookup, class)?);
    let methods = owners.flat_map(|it| program.methods_of(it.id));
    Some(methods.filter(|it| it.name == name).collect())
}

/// The first register of the arguments, if the instruction calls one of these methods.
pub fn arguments_of(flow: &Flow, at: u32, class: &str, names: &[&str]) -> Option<Reg> {
    match &flow.code.insns[at as usize] {
        Insn::Invoke { args, method, .. }
            if method.class.name == class && names.contains(&method.name.as_str()) =>
        {
            Some(*args)
        }
        _ => None,
    }
}

fn constant<'p>(flow: &Flow<'p>, at: u32, register: Reg) -> Option<&'p Constant> {
    match &flow.code.insns[flow.definition(at, register)? as usize] {
        Insn::Load { constant, .. } => Some(constant),
        _ => None,
    }
}

pub fn text(flow: &Flow, at: u32, register: Reg) -> Option<String> {
    match constant(flow, at, register)? {
        Constant::String(text) => Some(String::from_utf16_lossy(text)),
        _ => None,
    }
}

fn named_class(program: &Program, flow: &Flow, at: u32, register: Reg) -> Option<ClassId> {
    if let Some(Constant::Class(class)) = constant(flow, at, register) {
        return program.resolve_class(class).ok();
    }
    loaded(program, flow, flow.definition(at, register)?)?
}

/// If the instruction calls `Class.forName` with a constant, the class of that name, if any.
pub fn loaded(program: &Program, flow: &Flow, lookup: u32) -> Option<Option<ClassId>> {
    let name = arguments_of(flow, lookup, "java/lang/Class", &["forName"])?;
    let name = text(flow, lookup, name)?.replace('.', "/");
    Some(program.load(&name).ok())
}
