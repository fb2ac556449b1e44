//! The classes that a method mentions.

use indexmap::IndexSet;
use itertools::{Itertools, chain};
use program::{ClassId, ClassRef, Constant, Handle, Insn, MethodId, Program};

/// Those in its signature and its code, and in the types of the members that it uses, also as type
/// arguments, bounds and elements of arrays. The JDK's are left out.
pub fn of(program: &Program, id: MethodId) -> IndexSet<ClassId> {
    let of_method = |it| {
        let method = program.method(it);
        chain([&method.descriptor], &method.signature)
    };
    let own = program.declaring_class(id).attributes.signature.as_ref();
    let mut types = Vec::from_iter(of_method(id).chain(own));
    let handlers = program.code(id).ok().flatten().map(|it| &it.handlers);
    let caught = handlers.into_iter().flatten().flat_map(|it| &it.catches);
    let mut classes: Vec<&ClassRef> = caught.collect();
    for insn in program.insns(id) {
        match insn {
            Insn::GetField { field, .. }
            | Insn::PutField { field, .. }
            | Insn::GetStatic { field, .. }
            | Insn::PutStatic { field, .. } => {
                let field = program.resolve_field(field).map(|it| program.field(it));
                types.extend(
                    field
                        .iter()
                        .flat_map(|it| chain([&it.descriptor], &it.signature)),
                );
            }
            Insn::Invoke { method, .. } => {
                types.extend(
                    program
                        .resolve_method(method)
                        .into_iter()
                        .flat_map(of_method),
                );
            }
            Insn::InvokeDynamic { site, .. } => {
                types.push(&site.descriptor);
                // A record's own methods read its components through these.
                let handles = site.arguments.iter().filter_map(|it| match it {
                    Constant::Handle(it) if let Handle::Field(field) = &**it => {
                        program.resolve_field(field).ok()
                    }
                    _ => None,
                });
                let fields = handles.map(|it| program.field(it));
                types.extend(fields.flat_map(|it| chain([&it.descriptor], &it.signature)));
            }
            Insn::New { class, .. }
            | Insn::NewArray { class, .. }
            | Insn::CheckCast { class, .. }
            | Insn::InstanceOf { class, .. } => classes.push(class),
            Insn::Load { constant, .. } if let Constant::Class(class) = &**constant => {
                classes.push(class)
            }
            _ => {}
        }
    }
    let (arrays, plain): (Vec<_>, Vec<_>) =
        (classes.iter().map(|it| &it.name)).partition(|it| it.starts_with('['));
    let names = chain(types, arrays).flat_map(|it| names_in(it));
    let names = names.chain(plain.into_iter().map(String::as_str));
    program
        .load_all(names.filter(|it| !it.starts_with("java/")).unique())
        .collect()
}

/// The classes in a descriptor or a signature.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split([';', '<', '>', '(', ')', ':']);
    let parts = parts.map(|it| it.trim_start_matches(|it| "[+-*^ZBCSIJFD".contains(it)));
    parts.filter_map(|it| it.strip_prefix('L'))
}
