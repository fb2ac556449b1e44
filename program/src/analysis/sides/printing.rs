//! Calls that only take the text of objects, as the messages of loggers and exceptions do.
//!
//! Where the declared types are known, only their `toString` can run, and not all that the JDK may
//! call back.

use super::library::{is_jdk, is_value};
use super::region::{Flow, Origin};
use crate::{CallKind, ClassId, Insn, Kind, Method, MethodSignature, Program, Reg, Type};

/// Each takes one object, as its last argument.
const PRINTERS: [(&str, &str); 4] = [
    ("java/lang/StringBuilder", "append"),
    ("java/lang/StringBuffer", "append"),
    ("java/lang/String", "valueOf"),
    ("java/util/Objects", "toString"),
];

/// If the instruction only takes texts, the types outside the JDK whose `toString` it may call.
pub fn printed(program: &Program, host: &Method, flow: &Flow, at: u32) -> Option<Vec<ClassId>> {
    let types = match &flow.code.insns[at as usize] {
        Insn::InvokeDynamic { site, .. } if site.name.starts_with("makeConcat") => {
            MethodSignature::parse(&site.descriptor)?.parameters
        }
        Insn::Invoke {
            kind, args, method, ..
        } => {
            let is_printer = method.descriptor.starts_with("(Ljava/lang/Object;)")
                && PRINTERS.contains(&(&method.class.name, &method.name));
            let is_to_string = *kind == CallKind::Virtual
                && (method.name.as_str(), method.class.name.as_str())
                    == ("toString", crate::OBJECT);
            (is_printer || is_to_string).then_some(())?;
            let object = args + Reg::from(is_printer && *kind != CallKind::Static);
            vec![declared_type(program, host, flow, at, object)?]
        }
        _ => return None,
    };
    let mut printed = Vec::new();
    for ty in types.iter().filter(|it| !is_value(it)) {
        let class = program.load(ty.class_name()?).ok()?;
        match is_jdk(program, class) {
            true => program.class(class).flags.is_enum().then_some(())?,
            false => printed.push(class),
        }
    }
    Some(printed)
}

fn declared_type(
    program: &Program,
    host: &Method,
    flow: &Flow,
    at: u32,
    register: Reg,
) -> Option<Type> {
    match flow.origin(at, register)? {
        Origin::Parameter(register) => {
            let position = Kind::registers(&host.arguments).position(|it| it.0 == register)?;
            let own = || Type::class(&program.class(host.class).name);
            let receiver = (!host.flags.is_static()).then(own);
            (receiver.into_iter().chain(host.erased().parameters)).nth(position)
        }
        Origin::Insn(at) => match &flow.code.insns[at as usize] {
            Insn::GetField { field, .. } | Insn::GetStatic { field, .. } => {
                Type::parse(&field.descriptor)
            }
            Insn::Invoke { method, .. } => MethodSignature::parse(&method.descriptor)?.result,
            _ => None,
        },
    }
}
