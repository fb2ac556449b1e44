//! Finds out whether javac would pick the intended overload without the help of casts.

use engine::catalog::access::Access;
use program::generics::Generics;
use program::{ClassId, Method, Type, box_name, unboxed};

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
    let all = owners.flat_map(|class| program.methods_of(class.id));
    let erased = |it: &Method| it.parameter_descriptor() == method.parameter_descriptor();
    all.filter(|it| {
        it.name == method.name && !erased(it) && access.member(it.flags, it.class, &it.name)
    })
    .filter(|it| it.class == method.class || !is_overridden_by(access, it, method))
    .collect()
}

/// An override with other erased parameters leaves a bridge.
fn is_overridden_by(access: Access, above: &Method, method: &Method) -> bool {
    access
        .program
        .declared_method(method.class, &above.name, &above.descriptor)
        .is_some_and(|it| it.flags.is_synthetic())
        && !above
            .generic()
            .parameters
            .iter()
            .all(|it| !program::generics::has_variables(it))
}

/// Whether some rival takes these arguments too, and is not less specific.
pub fn is_contested(
    generics: Generics,
    method: &Method,
    rivals: &[&Method],
    arguments: &[Known],
) -> bool {
    let own = method.erased().parameters;
    let own = &own[own.len().saturating_sub(arguments.len())..];
    let takes_strictly = arguments
        .iter()
        .zip(own)
        .all(|(argument, parameter)| converts(generics, argument, parameter, false));
    rivals.iter().any(|rival| {
        let other = rival.erased().parameters;
        let skipped = if method.is_constructor() {
            method.erased().parameters.len() - own.len()
        } else {
            0
        };
        let other = &other[skipped.min(other.len())..];
        let takes = |boxing| {
            other.len() == arguments.len()
                && arguments
                    .iter()
                    .zip(other)
                    .all(|(it, to)| converts(generics, it, to, boxing))
        };
        let is_wider = own
            .iter()
            .zip(other)
            .all(|(own, other)| converts(generics, &Known::Typed(own.clone()), other, false));
        if takes_strictly {
            takes(false) && !is_wider
        } else {
            takes(false) || (takes(true) && !is_wider)
        }
    })
}

fn converts(generics: Generics, argument: &Known, to: &Type, boxing: bool) -> bool {
    use solver::Primitive::{Boolean, Byte, Char};
    match (argument, to) {
        (Known::Null | Known::Lambda, _) => !matches!(to, Type::Primitive(_)),
        (Known::Typed(Type::Primitive(from)), Type::Primitive(to)) => {
            from == to
                || (*from != Boolean
                    && *to != Char
                    && (*from as u8) < *to as u8
                    && (*from == Byte || *to as u8 > solver::Primitive::Short as u8))
        }
        (Known::Typed(Type::Primitive(from)), _) => {
            boxing
                && converts(
                    generics,
                    &Known::Typed(Type::class(box_name(*from))),
                    to,
                    false,
                )
        }
        (Known::Typed(from), Type::Primitive(_)) => {
            boxing
                && from.class_name().and_then(unboxed).is_some_and(|it| {
                    converts(generics, &Known::Typed(Type::Primitive(it)), to, false)
                })
        }
        (Known::Typed(from), _) => generics
            .class_of(from)
            .zip(generics.class_of(to))
            .is_some_and(|(from, to)| generics.0.is_subtype(from, to)),
    }
}
