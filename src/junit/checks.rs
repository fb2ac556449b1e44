//! The assertion that fits the value of each check.

use engine::catalog::Probe;
use engine::harness::values::to_float;
use program::{Type, generics, unboxed};
use solver::Primitive;

use super::Framework;
use super::body::{Body, Context};
use crate::java::{Expr, Statement};
use crate::suite::{Check, Expected};

impl Body<'_, '_> {
    pub fn check(&mut self, check: &Check) -> Statement {
        if let Some(via) = &check.via
            && let Probe::Calls(collaborator, method) = via.probe
        {
            let mock = match collaborator {
                Some(_) => self.wired(collaborator),
                None => self.reference(check.step, Context::Untyped),
            };
            return (self.verification(mock, &via.result, method, &check.expected)).statement();
        }
        let (actual, ty) = self.actual(check);
        let is_box = ty.class_name().and_then(unboxed).is_some();
        let is_enum = |field| self.program.field(field).flags.is_enum();
        let (assertion, takes_value) = match check.expected {
            Expected::Null => ("assertNull", false),
            Expected::NotNull => ("assertNotNull", false),
            Expected::Number(Primitive::Boolean, 0) => ("assertFalse", false),
            Expected::Number(Primitive::Boolean, _) => ("assertTrue", false),
            Expected::Boxed(Primitive::Boolean, 0) if is_box => ("assertFalse", false),
            Expected::Boxed(Primitive::Boolean, _) if is_box => ("assertTrue", false),
            Expected::Same(_) => ("assertSame", true),
            Expected::Constant(field) if !is_enum(field) => ("assertSame", true),
            Expected::Array(_) => ("assertArrayEquals", true),
            _ => ("assertEquals", true),
        };
        let tolerance = self.tolerance(&check.expected, &ty);
        let mut expected = takes_value.then(|| self.value(&check.expected, &ty));
        // JUnit 4 cannot choose between two numbers and two objects.
        if let Expected::Boxed(primitive, _) = check.expected
            && is_box
            && tolerance.is_none()
            && self.framework == Framework::Junit4
        {
            expected = expected.map(|value| value.boxed(primitive));
        }
        let arguments = expected.into_iter().chain([actual]).chain(tolerance);
        self.framework.assertion(assertion, arguments.collect())
    }

    fn actual(&mut self, check: &Check) -> (Expr, Type) {
        if let Some(via) = &check.via
            && let Probe::File(probe) = via.probe
        {
            return (
                self.probe_file(check, &via.name, probe),
                Type::clone(&via.result),
            );
        }
        let object = self.reference(check.step, Context::Untyped);
        let Some(via) = &check.via else {
            return (object, self.value_type(check.step));
        };
        let actual = match via.probe {
            Probe::Field(_) => object.field(&via.name),
            _ => object.call(&via.name, []),
        };
        (actual, Type::clone(&via.result))
    }

    /// The last argument of an assertion on floating-point numbers, which JUnit 4 always wants.
    fn tolerance(&self, expected: &Expected, ty: &Type) -> Option<Expr> {
        let number = |expected: &Expected| match *expected {
            Expected::Number(_, bits) | Expected::Boxed(_, bits) => Some(bits),
            _ => None,
        };
        let (primitive, values): (Primitive, Vec<u64>) = match (ty, expected) {
            (Type::Primitive(primitive), _) => (*primitive, vec![number(expected)?]),
            (Type::Array(element), Expected::Array(all)) => (
                element.primitive()?,
                all.iter().filter_map(number).collect(),
            ),
            _ => return inexactness(unboxed(ty.class_name()?)?, &[number(expected)?]),
        };
        let is_required = self.framework == Framework::Junit4 && primitive.sort().is_float();
        inexactness(primitive, &values).or(is_required.then_some(Expr::Number(primitive, 0)))
    }

    pub fn value(&mut self, expected: &Expected, ty: &Type) -> Expr {
        match *expected {
            Expected::Null | Expected::NotNull | Expected::Calls(..) => Expr::Null,
            Expected::Number(primitive, bits) => Expr::assignable(primitive, bits),
            Expected::Boxed(primitive, bits) => Expr::Number(primitive, bits),
            Expected::Text(ref text) => Expr::Text(text.to_vec()),
            Expected::Same(step) => self.reference(step, Context::Untyped),
            Expected::Constant(field) => Expr::static_field(self.program, field),
            Expected::Class(class) => self.class(class).field("class"),
            Expected::List(ref elements) => {
                let (class, method) = match elements.len() {
                    0 => ("java/util/Collections", "emptyList"),
                    1 => ("java/util/Collections", "singletonList"),
                    _ => ("java/util/Arrays", "asList"),
                };
                let values = elements.iter().map(|it| self.value(it, &Type::object()));
                Expr::class_named(class).call(method, values)
            }
            Expected::Array(ref elements) => self.array(elements, ty),
        }
    }

    fn array(&mut self, elements: &[Expected], ty: &Type) -> Expr {
        // A variable may be declared with a wider type than the elements have.
        let has_variables = elements.iter().any(|it| matches!(it, Expected::Same(_)));
        let element = match ty {
            Type::Array(it) if generics::is_reifiable(it) && !has_variables => Type::clone(it),
            _ => Type::object(),
        };
        let values = elements.iter().map(|it| self.value(it, &element)).collect();
        match elements {
            [] => Expr::BlankArray(Type::Array(element.into()), 0),
            _ => Expr::Array(Some(Type::Array(element.into())), values),
        }
    }
}

/// How far results may be off, unless all are round. `Math` may differ in the last digit.
fn inexactness(ty: Primitive, values: &[u64]) -> Option<Expr> {
    let (digits, least, round_bits) = match ty {
        Primitive::Float => (5, -37, 40),
        Primitive::Double => (12, -307, 24),
        _ => return None,
    };
    let values = values.iter().map(|&bits| to_float(ty, bits).abs());
    let inexact = values.filter(|it| it.is_finite() && it.to_bits().trailing_zeros() < round_bits);
    let magnitude = inexact.reduce(f64::max)?.log10().floor() as i32;
    Some(Expr::PowerOfTen(ty, (magnitude - digits).max(least)))
}
