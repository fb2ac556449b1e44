//! The helper through which a test serialises an object and reads it back.

use program::Type;

use crate::java::{Expr, Method, New, Statement, Variable};

const HELPER: &str = "reserialize";

pub fn call(original: Expr) -> Expr {
    Expr::call_on(None, HELPER, vec![original])
}

pub fn helper(package: &str) -> Method {
    // The printer erases a type variable, but writes a class of the suite's package just like one.
    let ty = Type::class(format!("{package}/T").trim_start_matches('/'));
    let io = |name: &str| Type::class(&format!("java/io/{name}"));
    let new = |name: &str, arguments| Expr::from(New::of(io(name), arguments));
    let within = |class: &str, name: &str, source: Expr, statement| {
        Statement::Try(
            vec![Variable::new(
                io(class),
                name,
                Some(new(class, vec![source])),
            )],
            vec![statement],
        )
    };
    let write = Expr::name("out").call("writeObject", [Expr::name("original")]);
    let source = new(
        "ByteArrayInputStream",
        vec![Expr::name("bytes").call("toByteArray", [])],
    );
    let copy = Expr::name("in").call("readObject", []).cast(&ty);
    Method {
        modifiers: &["private", "static", "<T>"],
        result: Some(ty.clone()),
        name: HELPER.into(),
        parameters: vec![Variable::new(ty, "original", None)],
        throws: Some(Type::class("java/lang/Exception")),
        body: vec![
            Statement::declare(
                io("ByteArrayOutputStream"),
                "bytes".into(),
                new("ByteArrayOutputStream", Vec::new()),
            ),
            within(
                "ObjectOutputStream",
                "out",
                Expr::name("bytes"),
                write.statement(),
            ),
            within("ObjectInputStream", "in", source, Statement::Return(copy)),
        ],
        ..Method::default()
    }
}
