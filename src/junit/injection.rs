//! Sets a field that a container would inject, and that a test cannot name.

use engine::catalog::access::Access;
use program::{Field, Program, STRING, Type, generics};

use crate::java::{Expr, Method, Statement, Variable};

const SPRINGS_HELPER: &str = "org/springframework/test/util/ReflectionTestUtils";
const OWN_HELPER: &str = "setField";
const FAILURE: &str = "java/lang/ReflectiveOperationException";

fn has_springs_helper(program: &Program) -> bool {
    program.load(SPRINGS_HELPER).is_ok()
}

/// Whether setting a field takes the suite's own helper, which has a checked exception.
pub fn needs_helper(access: Access, field: &Field) -> bool {
    !access.field(field) && !has_springs_helper(access.program)
}

pub fn thrown_by_helper(program: &Program) -> Option<program::ClassId> {
    program.load(FAILURE).ok()
}

pub fn set_field(program: &Program, target: Expr, field: &Field, value: Expr) -> Expr {
    let name = Expr::text(&field.name);
    if has_springs_helper(program) {
        return Expr::class_named(SPRINGS_HELPER).call("setField", [target, name, value]);
    }
    let owner = Expr::class(program.class(field.class)).field("class");
    Expr::call_on(None, OWN_HELPER, vec![target, owner, name, value])
}

pub fn helper() -> Method {
    let owner = Type::generic("java/lang/Class", vec![generics::any()]);
    let parameters = [
        (Type::object(), "target"),
        (owner, "owner"),
        (Type::class(STRING), "name"),
        (Type::object(), "value"),
    ];
    let found = Expr::name("owner").call("getDeclaredField", [Expr::name("name")]);
    let yes = Expr::Number(solver::Primitive::Boolean, 1);
    let call = |name, arguments: Vec<Expr>| Expr::name("field").call(name, arguments).statement();
    Method {
        modifiers: &["private", "static"],
        name: OWN_HELPER.into(),
        parameters: parameters
            .map(|(ty, name)| Variable::new(ty, name, None))
            .into(),
        throws: Some(Type::class(FAILURE)),
        body: vec![
            Statement::declare(
                Type::class("java/lang/reflect/Field"),
                "field".into(),
                found,
            ),
            call("setAccessible", vec![yes]),
            call("set", vec![Expr::name("target"), Expr::name("value")]),
        ],
        ..Method::default()
    }
}
