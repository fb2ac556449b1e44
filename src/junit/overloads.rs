//! Finds out whether javac would pick the intended overload without the help of casts.

use std::iter::zip;

use engine::catalog::access::Access;
use program::generics::{Generics, has_variables};
use program::{ClassId, Method, Program, Type, box_name, unboxed};
use solver::Primitive::{Boolean, Byte, Char, Short};

/// What javac knows of an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Null,
    Lambda,
    Typed(Type),
}

/// The other methods that a call by this name could mean.
pub fn rivals<'p>(access: Access<'p>, owner: ClassId, method: &Method) -> Vec<&'p Method> {
    let program = access.program;
    let owners = program.supertypes(owner).take(if method.is_constructor() {
        1
    } else {
        usize::MAX
    });
    let is_rival = |it: &&Method| {
        it.name == method.name
            && it.parameter_descriptor() != method.parameter_descriptor()
            && access.member(it.flags, it.class, &it.name)
            && (it.class == method.class || !is_overridden_by(program, it, method))
    };
    let all = owners.flat_map(|class| program.methods_of(class.id));
    all.filter(is_rival).collect()
}

/// An override with other erased parameters leaves a bridge.
fn is_overridden_by(program: &Program, above: &Method, method: &Method) -> bool {
    let bridge = program.declared_method(method.class, &above.name, &above.descriptor);
    bridge.is_some_and(|it| it.flags.is_synthetic())
        && above.generic().parameters.iter().any(has_variables)
}

/// Whether some rival takes these arguments too, and is not less specific.
pub fn is_contested(
    generics: Generics,
    method: &Method,
    rivals: &[&Method],
    arguments: &[Known],
) -> bool {
    let takes = |parameters: &[Type], boxing| {
        zip(arguments, parameters).all(|(argument, to)| match argument {
            Known::Typed(from) => converts(generics, from, to, boxing),
            Known::Null | Known::Lambda => to.primitive().is_none(),
        })
    };
    let own = method.erased().parameters;
    let (hidden, own) = own.split_at(own.len().saturating_sub(arguments.len()));
    let hidden = if method.is_constructor() { hidden } else { &[] };
    let takes_strictly = takes(own, false);
    rivals.iter().any(|rival| {
        let other = rival.erased().parameters;
        let other = other.get(hidden.len()..).unwrap_or_default();
        let is_wider = zip(own, other).all(|(own, other)| converts(generics, own, other, false));
        other.len() == arguments.len()
            && match takes_strictly {
                true => takes(other, false) && !is_wider,
                false => takes(other, false) || (takes(other, true) && !is_wider),
            }
    })
}

fn converts(generics: Generics, from: &Type, to: &Type, boxing: bool) -> bool {
    let after_boxing = |from: Type| boxing && converts(generics, &from, to, false);
    match (from.primitive(), to.primitive()) {
        (Some(from), Some(to)) => {
            let is_wider = (from as u8) < to as u8 && (from == Byte || to as u8 > Short as u8);
            from == to || (from != Boolean && to != Char && is_wider)
        }
        (Some(from), None) => after_boxing(Type::class(box_name(from))),
        (None, Some(_)) => {
            let unboxed = from.class_name().and_then(unboxed);
            unboxed.map(Type::Primitive).is_some_and(after_boxing)
        }
        (None, None) => {
            let classes = generics.class_of(from).zip(generics.class_of(to));
            classes.is_some_and(|(from, to)| generics.0.is_subtype(from, to))
        }
    }
}
