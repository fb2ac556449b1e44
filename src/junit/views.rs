//! The expression that leads to what a check looks at, with variables for the places that checks share.

use engine::catalog::{EntryKey, Observer, Probe};
use program::Type;

use super::body::{Body, Context, jupiter};
use super::naming::noun;
use super::{Assertions, Framework};
use crate::java::{Expr, Statement};
use crate::suite::{Check, View};

impl Body<'_, '_> {
    pub fn actual(&mut self, check: &Check, statements: &mut Vec<Statement>) -> (Expr, Type) {
        match &check.view.via[..] {
            [] => (
                self.reference(check.view.step, Context::Untyped),
                self.value_type(check.view.step),
            ),
            [.., last] if let Probe::File(probe) = last.probe => (
                self.probe_file(check, &last.name, probe),
                Type::clone(&last.result),
            ),
            [.., last] => (
                self.follow(&check.view, statements),
                Type::clone(&last.result),
            ),
        }
    }

    pub fn local(&self, view: &View) -> Option<Expr> {
        let found = self.locals.iter().rfind(|it| it.0 == *view);
        found.map(|it| Expr::name(&it.1))
    }

    pub fn new_local(&mut self, view: View, wanted: &str) -> String {
        let name = self.variable_name(wanted);
        self.locals.push((view, name.clone()));
        name
    }

    /// A captor is the variable of the way to the calls, and then to its argument twice.
    pub fn captor_of(argument: &View) -> View {
        let mut view = argument.clone();
        view.via.extend(argument.via.last().cloned());
        view
    }

    fn follow(&mut self, view: &View, statements: &mut Vec<Statement>) -> Expr {
        let Some((last, before)) = view.via.split_last() else {
            return self.reference(view.step, Context::Untyped);
        };
        if let Some(local) = self.local(view) {
            return local;
        }
        let outer = View {
            step: view.step,
            via: before.into(),
        };
        let value = match self
            .local(&Self::captor_of(view))
            .filter(|_| matches!(last.probe, Probe::Argument(_)))
        {
            Some(captor) => captor.call("getValue", []),
            None => {
                let object = self.follow(&outer, statements);
                self.look_into(object, &outer, last)
            }
        };
        let within = self.test.checks.iter().filter(|it| it.view.is_within(view));
        let is_cast = |it: &Check| matches!(it.view.via[view.via.len()].probe, Probe::Cast(_));
        // The cast is made once, into a variable of its own.
        let (casts, others) = (
            within.clone().any(is_cast),
            within.filter(|it| !is_cast(it)).count(),
        );
        let needs_variable = match last.probe {
            Probe::Cast(_) => true,
            Probe::Method(getter) if self.returns_hidden_type(getter) => others > 0,
            _ => others + usize::from(casts) > 2,
        };
        if !needs_variable {
            return value;
        }
        let wanted = match last.name.strip_prefix("get").unwrap_or(&last.name) {
            name if name.len() > 3
                && name != "entity"
                && !matches!(last.probe, Probe::Entry(_)) =>
            {
                name.into()
            }
            _ => noun(&last.result),
        };
        let name = self.new_local(view.clone(), &wanted);
        statements.push(Statement::declare(
            Type::clone(&last.result),
            name.clone(),
            value,
        ));
        Expr::Name(name)
    }

    fn look_into(&self, object: Expr, outer: &View, observer: &Observer) -> Expr {
        let outer_type = outer
            .via
            .last()
            .map(|it| &*it.result)
            .or(self.result_type(outer.step));
        match observer.probe {
            Probe::Field(_) => object.field(&observer.name),
            Probe::Cast(class) => {
                let can_assert = self.style.assertions == Assertions::Framework
                    && self.jupiter_has(jupiter::INSTANCE_OF);
                match can_assert {
                    true => Framework::Junit5.assertion(
                        "assertInstanceOf",
                        vec![self.class(class).field("class"), object],
                    ),
                    false => object.cast(&observer.result),
                }
            }
            Probe::Element(at) if matches!(outer_type, Some(Type::Array(_))) => {
                object.index(Expr::int(at as i64))
            }
            Probe::Element(at) => object.call("get", [Expr::int(at as i64)]),
            Probe::Rest => Expr::class_named("java/util/Collections").call("list", [object]),
            Probe::Only => object.call("iterator", []).call("next", []),
            Probe::Contains => object.call("contains", [Expr::text(&observer.name)]),
            Probe::Entry(EntryKey::Name) => object.call("get", [Expr::text(&observer.name)]),
            Probe::Entry(EntryKey::Boxed(ty, bits)) => object.call("get", [Expr::Number(ty, bits)]),
            Probe::Entry(EntryKey::Constant(it)) => {
                object.call("get", [Expr::static_field(self.program, it)])
            }
            _ => object.call(&observer.name, []),
        }
    }

    fn returns_hidden_type(&self, method: program::MethodId) -> bool {
        let result = self.program.method(method).erased().result;
        result.is_some_and(|it| !self.access.ty(&it))
    }
}
