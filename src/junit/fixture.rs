//! The members of a suite that save, set and restore static state around each test.

use program::{MethodId, Program, Type};

use super::Framework;
use super::style::{AFTER, BEFORE};
use super::wiring::Fields;
use crate::java::{Annotation, Expr, File, Member, Method, New, Statement, Variable};
use crate::suite::{Expected, Fixture, Handle, Owner, Way};

/// The statements for all handles.
#[derive(Default)]
struct Statements {
    save: Vec<Statement>,
    set: Vec<Statement>,
    restore: Vec<Statement>,
}

/// A suite's class, as yet without a name and tests.
pub fn class(program: &Program, fixture: &Fixture, wired: Fields, framework: Framework) -> File {
    let mut file = File {
        annotations: Vec::from_iter(wired.annotation),
        modifiers: framework.visibility(),
        ..File::default()
    };
    let isolated = Annotation("org/junit/jupiter/api/parallel/Isolated", None);
    match framework {
        _ if !fixture.runs_alone => {}
        Framework::Junit5 => file.annotations.push(isolated),
        Framework::Junit4 => file.members.extend(lock_rule()),
        Framework::Testng => {}
    }
    file.members.extend(wired.members);
    let mut all = Statements::default();
    for (at, handle) in fixture.handles.iter().enumerate() {
        let earlier = fixture.handles[..at].iter();
        let name = match earlier.filter(|it| it.name == handle.name).count() {
            0 => format!("original{}", handle.name),
            namesakes => format!("original{}{}", handle.name, namesakes + 1),
        };
        all.add(program, handle, Expr::name(&name));
        let field = Variable::new(handle.ty.clone(), name, None);
        file.members.push(Member::Field(field.private()));
    }
    let first_name = if wired.set_up.is_empty() {
        "saveStaticState"
    } else {
        "setUp"
    };
    all.save.extend(all.set.into_iter().chain(wired.set_up));
    let mut methods = fixture.handles.iter().flat_map(|it| it.way.methods());
    let may_throw = methods.any(|it| !program.declared_exceptions(it).is_empty());
    let methods = [
        (BEFORE, first_name, all.save, may_throw || wired.may_throw),
        (AFTER, "restoreStaticState", all.restore, may_throw),
    ];
    for (annotations, name, body, may_throw) in methods.into_iter().filter(|it| !it.2.is_empty()) {
        file.members.push(Member::Method(Method {
            throws: may_throw.then(|| Type::class("java/lang/Exception")),
            body,
            ..framework.method(annotations, name)
        }));
    }
    file
}

/// JUnit 4 has no `@Isolated`, so the suites that need it take turns on one lock.
fn lock_rule() -> [Member; 2] {
    let lock = Expr::class_named("org/junit/Test").field("class");
    let comment = format!("Tests that use static state take turns on {lock}.");
    let run = Expr::name("test").call("evaluate", []).statement();
    let evaluate = Method {
        throws: Some(Type::class("java/lang/Throwable")),
        ..Method::overriding("evaluate", vec![Statement::Synchronized(lock, vec![run])])
    };
    let statement = Expr::from(New {
        members: Some(vec![Member::Method(evaluate)]),
        ..New::of(Type::class("org/junit/runners/model/Statement"), Vec::new())
    });
    let rule = Expr::Lambda(vec!["test".into(), "description".into()], statement.into());
    let ty = Type::class("org/junit/rules/TestRule");
    let field = Variable {
        annotations: vec![Annotation("org/junit/Rule", None)],
        modifiers: &["public", "final"],
        ..Variable::new(ty, "takeTurns", Some(rule))
    };
    [Member::Comment(comment), Member::Field(field)]
}

impl Statements {
    fn add(&mut self, program: &Program, handle: &Handle, saved: Expr) {
        let first = handle.first.as_ref().map(|it| value(program, it));
        let current = match handle.way {
            Way::Field(owner, field) => {
                let field = holder(program, owner).field(&program.field(field).name);
                let write = |value| field.clone().assign(value).statement();
                self.set.extend(first.map(write));
                self.restore.push(write(saved.clone()));
                field
            }
            Way::Property(owner, accessors) => {
                let key = accessors.key.map(|it| Expr::static_field(program, it));
                let call = |method, value: Option<Expr>| {
                    let arguments = key.clone().into_iter().chain(value);
                    holder(program, owner).call(&program.method(method).name, arguments)
                };
                let write = |value| call(accessors.setter, Some(value)).statement();
                self.set.extend(first.map(|it| match handle.first {
                    Some(Expected::Number(..) | Expected::Text(_)) => write(it),
                    _ if is_overloaded(program, accessors.setter) => write(it.cast(&handle.ty)),
                    _ => write(it),
                }));
                self.restore.push(write(saved.clone()));
                call(accessors.getter, None)
            }
            Way::Contents(owner, field) => {
                let field = holder(program, owner).field(&program.field(field).name);
                let (copy, refill) = match handle.ty.is_class("java/util/Map") {
                    true => ("java/util/LinkedHashMap", "putAll"),
                    false => ("java/util/ArrayList", "addAll"),
                };
                let clear = field.clone().call("clear", []).statement();
                self.set.extend(first.map(|_| clear.clone()));
                let refill = field.clone().call(refill, [saved.clone()]).statement();
                self.restore.extend([clear, refill]);
                Expr::from(New {
                    has_diamond: true,
                    ..New::of(Type::class(copy), vec![field])
                })
            }
            Way::InterruptFlag => {
                let call = |name| Expr::class_named("java/lang/Thread").call(name, []);
                let interrupt = call("currentThread").call("interrupt", []).statement();
                let if_saved = Statement::If(saved.clone(), vec![interrupt]);
                self.restore
                    .extend([call("interrupted").statement(), if_saved]);
                call("interrupted")
            }
        };
        let save = |value| saved.clone().assign(value).statement();
        self.save.push(match handle.way {
            Way::Property(_, accessors) if accessors.refuses_null => {
                let caught = Variable::new(Type::class("java/lang/Exception"), "notSet", None);
                Statement::Catch(vec![save(current)], caught, vec![save(Expr::Null)])
            }
            _ => save(current),
        });
    }
}

fn holder(program: &Program, owner: Owner) -> Expr {
    match owner {
        Owner::Class(class) => Expr::class(program.class(class)),
        Owner::Field(field) => Expr::static_field(program, field),
        Owner::Call(method) => {
            let method = program.method(method);
            let class = program.class(method.class);
            match method.is_constructor() {
                true => New::of(Type::class(&class.name), Vec::new()).into(),
                false => Expr::class(class).call(&method.name, []),
            }
        }
    }
}

fn is_overloaded(program: &Program, method: MethodId) -> bool {
    let method = program.method(method);
    program.methods_of(method.class).any(|it| {
        it.id != method.id && it.name == method.name && it.arguments.len() == method.arguments.len()
    })
}

fn value(program: &Program, value: &Expected) -> Expr {
    match *value {
        Expected::Number(ty, bits) | Expected::Boxed(ty, bits) => Expr::Number(ty, bits),
        Expected::Text(ref text) => Expr::Text(text.to_vec()),
        Expected::Constant(field) => Expr::static_field(program, field),
        _ => Expr::Null,
    }
}
