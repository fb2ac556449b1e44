//! A stub as a lambda or an anonymous class.

use engine::catalog::{Action, Stub, StubMethod};
use engine::harness::case::Arg;
use program::Type;
use solver::Primitive;

use super::body::Body;
use super::naming::ORDINALS;
use crate::java::{Expr, Member, Method, New, Statement, Variable};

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
        let answers = self.case.steps[step]
            .args
            .last()
            .and_then(Arg::result)
            .map(|array| &self.case.steps[array].args);
        let is_constant =
            answers.is_none_or(|answers| answers.windows(2).all(|pair| pair[0] == pair[1]));
        stub.is_functional
            && (is_constant || stub.methods[0].result.is_none())
            && self
                .subject
                .program
                .method(stub.methods[0].method)
                .generic()
                .type_parameters
                .is_empty()
    }

    pub fn stub(&mut self, step: usize, stub: &Stub) -> Expr {
        if self.is_lambda(step) {
            return self.lambda(step, &stub.methods[0]);
        }
        let constructor = self.subject.program.method(stub.constructor);
        let arguments = self.arguments(
            step,
            constructor,
            constructor.class,
            stub.constructor_parameters,
        );
        let methods = (stub.constructor_parameters..).zip(&stub.methods);
        let members = methods.flat_map(|(at, method)| self.members(step, at, method, stub));
        Expr::from(New {
            members: Some(members.collect()),
            ..New::of(self.value_type(step), arguments)
        })
    }

    fn behaviour(&mut self, step: usize, position: usize, method: &StubMethod) -> Behaviour {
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
        let declared = self.subject.program.parameter_names(method.method);
        let mut names: Vec<String> = Vec::new();
        for (position, declared) in declared.into_iter().enumerate() {
            let ordinal = ORDINALS
                .get(position)
                .filter(|_| method.parameters.len() > 1);
            let fallback = ordinal.unwrap_or(&"value").to_string();
            let wanted = declared
                .filter(|it| it.len() > 1 && it != "o1" && it != "o2")
                .unwrap_or(fallback);
            names.push(self.unused_name(&wanted, &names));
        }
        names
    }

    fn lambda(&mut self, step: usize, method: &StubMethod) -> Expr {
        let body = match self.behaviour(step, 0, method) {
            Behaviour::Throws => Expr::Block(vec![throw(method)]),
            Behaviour::Answers(all) => all.into_iter().next().unwrap_or(Expr::Block(Vec::new())),
        };
        Expr::Lambda(self.parameter_names(method), body.into())
    }

    /// A method, after the field that counts its calls if it needs one.
    fn members(
        &mut self,
        step: usize,
        position: usize,
        method: &StubMethod,
        stub: &Stub,
    ) -> Vec<Member> {
        let name_of = |it: &StubMethod| &self.subject.program.method(it.method).name;
        let name = name_of(method).clone();
        let counter = match stub
            .methods
            .iter()
            .filter(|it| *name_of(it) == name)
            .count()
        {
            1 => format!("{name}Calls"),
            _ => format!("{name}Calls{position}"),
        };
        let (mut members, mut throws) = (Vec::new(), None);
        let body = match self.behaviour(step, position, method) {
            Behaviour::Throws => {
                throws =
                    (method.throws.starts_with("java/io/")).then(|| Type::class(method.throws));
                vec![throw(method)]
            }
            Behaviour::Answers(answers) if answers.len() > 1 => {
                let field = Variable::new(Type::Primitive(Primitive::Int), &counter, None);
                members.push(Member::Field(field.private()));
                vec![in_turn(counter, answers)]
            }
            Behaviour::Answers(answers) => answers.into_iter().map(Statement::Return).collect(),
        };
        let parameters = method.parameters.iter().zip(self.parameter_names(method));
        members.push(Member::Method(Method {
            result: method.result.clone(),
            parameters: Vec::from_iter(
                parameters.map(|it| Variable::new(it.0.clone(), it.1, None)),
            ),
            throws,
            ..Method::overriding(&name, body)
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
