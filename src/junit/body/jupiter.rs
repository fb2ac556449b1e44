//! What older releases of JUnit 5 lack, going by the one on the class path.

use program::Program;

use crate::java::{Annotation, Expr};

const ASSERTIONS: &str = "org/junit/jupiter/api/Assertions";
const ISOLATED: &str = "org/junit/jupiter/api/parallel/Isolated";
const RESOURCE_LOCK: &str = "org/junit/jupiter/api/parallel/ResourceLock";

/// From 5.8 on.
pub const INSTANCE_OF: (&str, &str) = ("assertInstanceOf", "");
/// From 5.4 on. Before, a number and a box fit two overloads.
pub const MIXED_EQUALS: (&str, &str) = ("assertEquals", "(ILjava/lang/Integer;");
/// From 5.2 on.
pub const DOES_NOT_THROW: (&str, &str) = ("assertDoesNotThrow", "");

/// Takes a name and the start of a descriptor. A project without JUnit 5 is told to add a recent one.
pub fn has(program: &Program, (name, parameters): (&str, &str)) -> bool {
    program.load(ASSERTIONS).ok().is_none_or(|class| {
        (program.methods_of(class))
            .any(|it| it.name == name && it.descriptor.starts_with(parameters))
    })
}

/// Before 5.7, suites can only take turns on a lock. Before 5.3, no tests run side by side.
pub fn replace_isolated(program: &Program, annotations: &mut Vec<Annotation>) {
    let lacks = |class| program.load(ASSERTIONS).is_ok() && program.load(class).is_err();
    if let Some(at) = annotations
        .iter()
        .position(|it| it.0 == ISOLATED && lacks(ISOLATED))
    {
        let lock = Annotation(RESOURCE_LOCK, Some(Expr::text("static state")));
        annotations.splice(at..=at, (!lacks(RESOURCE_LOCK)).then_some(lock));
    }
}
