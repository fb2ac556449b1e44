//! What the type arguments of an input say about its fields, and about the inputs that it may be.

use program::generics::{Generics, has_variables, is_wildcard, mentions, substitute, upper};
use program::{ClassId, Field, Program, Type};

/// The type of a field in an object of this type.
pub(super) fn of_field(program: &Program, holder: &Type, field: &Field) -> Type {
    let generics = Generics(program);
    if generics.parameters(field.class).is_empty() {
        return field.generic_type();
    }
    // Any other is named through a cast to its raw class.
    let is_member = (generics.class_of(holder))
        .is_some_and(|it| program.find_field(it, &field.name) == Some(field.id));
    match generics.view(holder, field.class) {
        Some(seen) if is_member && !generics.is_raw(&seen) => {
            upper(substitute(&field.generic_type(), &generics.bindings(&seen)))
        }
        _ => field.erased_type(),
    }
}

/// The class of what a field of this type holds. A `T[]` is an `Object[]` whatever `T` is.
pub(super) fn class_in(program: &Program, field: &Field, ty: &Type) -> Option<ClassId> {
    let erased = program.load_type(&field.erased_type()).ok()?;
    let argument = program.load_type(ty).ok().filter(|&it| {
        matches!(field.generic_type(), Type::Variable(_)) && program.is_subtype(it, erased)
    });
    argument.or(Some(erased))
}

/// Whether javac refuses `==` for the type arguments, as of a `Box<String>` and a `Box<Long>`.
pub(super) fn are_apart(program: &Program, a: &Type, b: &Type) -> bool {
    let generics = Generics(program);
    let is_known = |it: &Type| !has_variables(it) && !mentions(it, &is_wildcard);
    let differs = |below: &Type, above: &Type| {
        let seen = (generics.class_of(above)).and_then(|it| generics.view(below, it));
        let mut pairs = seen.iter().flat_map(Type::arguments).zip(above.arguments());
        pairs.any(|(a, b)| a != b && is_known(a) && is_known(b))
    };
    match (a, b) {
        (Type::Array(a), Type::Array(b)) => are_apart(program, a, b),
        _ => differs(a, b) || differs(b, a),
    }
}
