//! What a test verifies of its mocks, with the captors for the objects that the code has built.

use engine::catalog::Probe;
use itertools::Itertools;
use program::{STRING, Type, starts_with_any};

use super::body::{Body, Context};
use super::mocks::{Wanted, class_literal, mockito};
use super::naming::noun;
use crate::java::{Expr, Statement};
use crate::suite::{Check, Expected, View};

const CAPTOR: &str = "org/mockito/ArgumentCaptor";
/// The order of two calls matters if the first begins what the second is a part of, if the second
/// ends it, or if the second tells others of what the first has stored.
const OPENS: &str = "open begin start lock connect acquire";
const ENDS: &str = "close commit flush execute end unlock rollback release shutdown";
const STORES: &str = "save insert update delete persist";
const TELLS: &str = "publish send dispatch notify";

fn is_once(check: &Check) -> bool {
    matches!(&check.expected, Expected::Calls(it) if matches!(it[..], [(1, _)]))
}

fn must_precede(first: &Check, second: &Check) -> bool {
    let [a, b] = [first, second].map(|it| (&*it.view.via[0].name, it.view.step, it.view.probe()));
    let is_one_mock = a.1 == b.1
        && matches!((a.2, b.2), (Some(Probe::Calls(a, _)), Some(Probe::Calls(b, _))) if a == b);
    (is_one_mock
        && ((starts_with_any(OPENS, a.0) && !b.0.starts_with("set")) || starts_with_any(ENDS, b.0)))
        || (starts_with_any(STORES, a.0) && starts_with_any(TELLS, b.0))
}

impl<'a> Body<'a, '_> {
    /// One that the code has constructed gets a variable, if the test names it twice.
    fn mock_in(&mut self, view: &View, statements: &mut Vec<Statement>) -> Expr {
        if let Some(Probe::Calls(collaborator @ Some(_), _)) = view.probe() {
            return self.wired(collaborator);
        }
        let whole = View {
            step: view.step,
            via: Vec::new(),
        };
        if let Some(local) = self.local(&whole) {
            return local;
        }
        let mock = self.reference(view.step, Context::Untyped);
        let uses = self
            .test
            .checks
            .iter()
            .filter(|it| it.view.step == view.step && it.view.via.len() == 1);
        match self
            .case
            .constructed(self.catalog, view.step)
            .filter(|_| uses.count() > 1 && !self.is_left(view.step))
        {
            Some(ty) => {
                let name = self.new_local(whole, &noun(ty));
                statements.push(Statement::declare(ty.clone(), name.clone(), mock));
                Expr::Name(name)
            }
            None => mock,
        }
    }

    fn is_static(&self, check: &Check) -> bool {
        matches!(check.view.probe(), Some(Probe::Calls(_, it)) if self.program.mocked_method(it).flags.is_static())
    }

    /// The checks come in the order of their calls.
    fn ordered_checks(&self) -> Vec<&'a Check> {
        let once = Vec::from_iter(
            self.test
                .checks
                .iter()
                .filter(|it| is_once(it) && !self.is_static(it)),
        );
        let is_bound = |&at: &usize| {
            once[..at].iter().any(|it| must_precede(it, once[at]))
                || once[at + 1..].iter().any(|it| must_precede(once[at], it))
        };
        (0..once.len())
            .filter(is_bound)
            .map(|at| once[at])
            .collect()
    }

    pub fn verifications(&mut self, check: &Check) -> Vec<Statement> {
        let mut statements = Vec::new();
        let mock = self.mock_in(&check.view, &mut statements);
        let (Some(Probe::Calls(_, method)), Expected::Calls(calls)) =
            (check.view.probe(), &check.expected)
        else {
            if self.is_static(check) {
                return vec![mock.call("verifyNoInteractions", []).statement()];
            }
            let untouched = Vec::from_iter(
                self.test
                    .checks
                    .iter()
                    .filter(|it| it.expected == Expected::Untouched && !self.is_static(it)),
            );
            let mocks = Vec::from_iter(
                untouched
                    .iter()
                    .map(|it| self.mock_in(&it.view, &mut statements)),
            );
            statements.extend(
                (untouched[0] == check).then(|| mockito("verifyNoInteractions", mocks).statement()),
            );
            return statements;
        };
        let (method, ty) = (
            self.program.mocked_method(method),
            &check.view.via[0].result,
        );
        let order = self.order_for(check, &mut statements);
        let never = [(0, vec![Expected::NotNull; method.erased().parameters.len()])];
        for (times, arguments) in if calls.is_empty() { &never[..] } else { calls } {
            let mut wanted = Vec::from_iter(arguments.iter().map(|it| self.wanted(it)));
            for (at, captor) in self.captors(check, &mut statements) {
                wanted[at] = Wanted::Captured(captor);
            }
            let times = match *times {
                0 => Some(mockito("never", [])),
                1 => None,
                count => Some(mockito("times", [Expr::int(count as i64)])),
            };
            let arguments = self.matchers(ty, method, wanted);
            if method.flags.is_static() {
                let call = Expr::Type(self.erased(method.class)).call(&method.name, arguments);
                let arguments = std::iter::once(Expr::Lambda(Vec::new(), call.into())).chain(times);
                statements.push(mock.clone().call("verify", arguments).statement());
                continue;
            }
            let verify = match order.clone() {
                Some(order) => order.call("verify", [mock.clone()]),
                None => mockito("verify", std::iter::once(mock.clone()).chain(times)),
            };
            statements.push(verify.call(&method.name, arguments).statement());
        }
        statements
    }

    /// The variable through which a call is verified in its order, if that matters.
    fn order_for(&mut self, check: &Check, statements: &mut Vec<Statement>) -> Option<Expr> {
        let ordered = self.ordered_checks();
        let first = &ordered.first().filter(|_| ordered.contains(&check))?.view;
        if *first == check.view {
            let mocks = Vec::from_iter(
                ordered
                    .iter()
                    .map(|it| self.mock_in(&it.view, statements))
                    .unique(),
            );
            let name = self.new_local(first.clone(), "inOrder");
            statements.push(Statement::declare(
                Type::class("org/mockito/InOrder"),
                name,
                mockito("inOrder", mocks),
            ));
        }
        self.local(first)
    }

    /// Declares one for each argument that a later check looks at.
    fn captors(&mut self, check: &Check, statements: &mut Vec<Statement>) -> Vec<(usize, Expr)> {
        let mut captors: Vec<(usize, Expr)> = Vec::new();
        for within in self
            .test
            .checks
            .iter()
            .filter(|it| it.view.is_within(&check.view))
        {
            let argument = View {
                step: check.view.step,
                via: within.view.via[..2].into(),
            };
            let (Probe::Argument(at), ty) = (argument.via[1].probe, &*argument.via[1].result)
            else {
                continue;
            };
            if captors.iter().all(|it| it.0 != at) {
                let parameter = Some(argument.via[1].name.to_string())
                    .filter(|it| it.len() > 3 && it != "entity");
                let wanted = parameter.unwrap_or(noun(ty)) + "Captor";
                let name = self.new_local(Self::captor_of(&argument), &wanted);
                let value = Expr::class_named(CAPTOR).call("forClass", [class_literal(ty)]);
                statements.push(Statement::declare(
                    Type::generic(CAPTOR, vec![ty.clone()]),
                    name.clone(),
                    value,
                ));
                captors.push((at, Expr::Name(name)));
            }
        }
        captors
    }

    fn wanted(&mut self, expected: &Expected) -> Wanted {
        let ty = match *expected {
            Expected::NotNull => return Wanted::Any,
            Expected::Null => return Wanted::Null,
            Expected::Instance(class) => return Wanted::Instance(self.erased(class)),
            Expected::Boxed(ty, _) => Some(Type::Primitive(ty)),
            Expected::Text(_) => Some(Type::class(STRING)),
            Expected::Made(notation, _) => Some(Type::class(notation.class)),
            Expected::Same(step) => {
                (self.case.constructed(self.catalog, step).cloned()).or(self.declared_type(step))
            }
            Expected::Constant(field) => Some(self.program.field(field).generic_type()),
            Expected::Array(ref all) => match all.first() {
                Some(&Expected::Number(ty, _)) => Some(Type::Array(Type::Primitive(ty).into())),
                _ => return Wanted::Any,
            },
            _ => None,
        };
        Wanted::Equal(
            self.value(expected, ty.as_ref().unwrap_or(&Type::object())),
            ty,
        )
    }
}
