//! Does what a container would to a field or a method that a test cannot name.

use engine::catalog::access::Access;
use engine::catalog::wiring::{SPRINGS_HELPER, has_springs_helper};
use program::{Field, Program, STRING, Type, generics};

use crate::java::{Expr, Method, Statement, Variable};

const OWN_HELPER: &str = "setField";
const FAILURE: &str = "java/lang/ReflectiveOperationException";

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

pub fn invoke(target: Expr, method: &str) -> Expr {
    Expr::class_named(SPRINGS_HELPER).call("invokeMethod", [target, Expr::text(method)])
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
