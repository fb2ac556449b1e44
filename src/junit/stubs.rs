//! A stub as a lambda or an anonymous class.

use engine::catalog::{Action, Stub, StubMethod};
use engine::harness::case::Arg;
use itertools::Itertools;
use program::Type;
use solver::Primitive;

use super::body::{Body, Place};
use crate::java::{Expr, Member, Method, New, Statement, Variable};
use crate::suite::ORDINALS;

enum Behaviour {
    Throws,
    /// The answers in turn. There are none for a `void` method.
    Answers(Vec<Expr>),
}

impl Body<'_, '_> {
    pub fn is_lambda(&self, step: usize) -> bool {
        let Action::Stub(stub) = &self.invokable(step).action else {
            return false;
        };
        let array = self.case.steps[step].args.last().and_then(Arg::result);
        let is_constant = array.is_none_or(|it| self.case.steps[it].args.iter().all_equal());
        let fits = |only: &StubMethod| {
            let signature = self.program.method(only.method).generic();
            (is_constant || only.result.is_none()) && signature.type_parameters.is_empty()
        };
        stub.is_functional && stub.methods.iter().all(fits)
    }

    pub fn stub(&mut self, step: usize, stub: &Stub) -> Expr {
        if stub.is_direct_executor() {
            return Expr::Name("Runnable::run".into());
        } else if self.is_lambda(step) {
            return self.lambda(step, &stub.methods[0]);
        }
        let constructor = self.program.method(stub.constructor);
        let end = stub.constructor_parameters;
        let arguments = self.arguments(step, constructor, constructor.class, end);
        let methods = (end..).zip(&stub.methods);
        let members = methods.flat_map(|(at, method)| self.members((step, at), method, stub));
        Expr::from(New {
            members: Some(members.collect()),
            ..New::of(self.value_type(step), arguments)
        })
    }

    fn behaviour(&mut self, (step, position): Place, method: &StubMethod) -> Behaviour {
        let array = self.case.steps[step].args[position].result();
        let mut answers = match (array, &method.result) {
            (Some(array), _) if self.case.steps[array].args.is_empty() => return Behaviour::Throws,
            (_, None) => Vec::new(),
            (Some(array), _) => self.elements(array),
            (None, Some(Type::Primitive(ty))) => vec![Expr::assignable(*ty, 0)],
            (None, Some(_)) => vec![Expr::Null],
        };
        while matches!(&answers[..], [.., a, b] if a == b) {
            answers.pop();
        }
        Behaviour::Answers(answers)
    }

    fn parameter_names(&self, method: &StubMethod) -> Vec<String> {
        let declared = self.program.parameter_names(method.method);
        let mut names: Vec<String> = Vec::new();
        for (at, declared) in declared.iter().enumerate() {
            let ordinal = ORDINALS.get(at).filter(|_| method.parameters.len() > 1);
            let declared =
                (declared.as_deref()).filter(|it| it.len() > 1 && !["o1", "o2"].contains(it));
            let wanted = declared.or(ordinal.copied()).unwrap_or("value");
            names.push(self.unused_name(wanted, &names));
        }
        names
    }

    fn lambda(&mut self, step: usize, method: &StubMethod) -> Expr {
        let body = match self.behaviour((step, 0), method) {
            Behaviour::Throws => Expr::Block(vec![throw(method)]),
            Behaviour::Answers(all) => all.into_iter().next().unwrap_or(Expr::Block(Vec::new())),
        };
        Expr::Lambda(self.parameter_names(method), body.into())
    }

    /// A method, after the field that counts its calls if it needs one.
    fn members(&mut self, place: Place, method: &StubMethod, stub: &Stub) -> Vec<Member> {
        let name_of = |it: &StubMethod| &self.program.method(it.method).name;
        let name = name_of(method);
        let counter = match stub.methods.iter().filter(|it| name_of(it) == name).count() {
            1 => format!("{name}Calls"),
            _ => format!("{name}Calls{}", place.1),
        };
        let behaviour = self.behaviour(place, method);
        let is_checked =
            matches!(behaviour, Behaviour::Throws) && method.throws.starts_with("java/io/");
        let mut members = Vec::new();
        let body = match behaviour {
            Behaviour::Throws => vec![throw(method)],
            Behaviour::Answers(answers) if answers.len() > 1 => {
                let field = Variable::new(Type::Primitive(Primitive::Int), &counter, None);
                members.push(Member::Field(field.private()));
                vec![in_turn(counter, answers)]
            }
            Behaviour::Answers(answers) => answers.into_iter().map(Statement::Return).collect(),
        };
        let parameters = method.parameters.iter().zip(self.parameter_names(method));
        let parameters = parameters.map(|(ty, name)| Variable::new(ty.clone(), name, None));
        members.push(Member::Method(Method {
            result: method.result.clone(),
            parameters: parameters.collect(),
            is_varargs: self.program.method(method.method).flags.is_varargs(),
            throws: is_checked.then(|| Type::class(method.throws)),
            ..Method::overriding(name, body)
        }));
        members
    }
}

fn throw(method: &StubMethod) -> Statement {
    Statement::Throw(New::of(Type::class(method.throws), Vec::new()).into())
}

/// Returns each of the earlier answers once, and then the last for good.
fn in_turn(counter: String, answers: Vec<Expr>) -> Statement {
    let labels = (0..answers.len() as i64 - 1).map(|at| Some(Expr::int(at)));
    let returns = answers.into_iter().map(Statement::Return);
    let cases = labels.chain([None]).zip(returns).collect();
    Statement::Switch(Expr::Increment(counter), cases)
}
