//! The assertion that fits the value of each check.

use engine::catalog::Probe;
use program::{Type, starts_with_any, unboxed};
use solver::Primitive;

use super::assertj::assertj;
use super::body::{Body, jupiter};
use super::values::inexactness;
use super::{Assertions, Framework};
use crate::java::{Expr, Statement};
use crate::suite::{Check, Expected};

impl Body<'_, '_> {
    /// With the declarations of the variables that it is the first to need.
    pub fn check(&mut self, check: &Check) -> Vec<Statement> {
        let is_fluent = self.style.assertions == Assertions::Assertj;
        match check.view.probe() {
            Some(Probe::Calls(..)) if check.view.via.len() == 1 => {
                return self.verifications(check);
            }
            Some(Probe::Thrown) if is_fluent => return Vec::new(),
            _ => {}
        }
        let mut statements = Vec::new();
        let (actual, ty) = self.actual(check, &mut statements);
        let assertion = match (is_fluent, self.constant_in(check)) {
            (true, Some(constant)) => assertj("assertThat", actual).call("isEqualTo", [constant]),
            (true, None) => self.fluent_assertion(&check.expected, actual, &ty),
            (false, Some(constant)) => {
                self.comparison("assertEquals", Some(constant), actual, None)
            }
            (false, None) => (self.equality(check, &actual))
                .unwrap_or_else(|| self.assertion(&check.expected, actual, &ty)),
        };
        statements.push(assertion.statement());
        statements
    }

    /// Whether the suite is for JUnit 5, in a release with this assertion.
    pub fn jupiter_has(&self, assertion: (&str, &str)) -> bool {
        self.style.framework == Framework::Junit5 && jupiter::has(self.program, assertion)
    }

    /// Whether only the very object will do.
    pub fn is_identity(&self, expected: &Expected, ty: &Type) -> bool {
        match *expected {
            Expected::Same(step) => ty.primitive().is_none() && !self.is_jdk_value(step),
            Expected::Constant(field) => !self.program.field(field).flags.is_enum(),
            _ => false,
        }
    }

    /// Such a one means no more than another that equals it.
    pub fn is_jdk_value(&self, step: usize) -> bool {
        let name = self.result_type(step).and_then(Type::class_name);
        name.is_some_and(|it| {
            starts_with_any(
                "java/math/ java/time/ java/util/Date java/util/UUID java/net/URI",
                it,
            )
        })
    }

    /// The class that an `instanceof` may name.
    pub fn erased(&self, class: program::ClassId) -> Type {
        Type::class(&self.program.class(class).name)
    }

    fn assertion(&mut self, expected: &Expected, actual: Expr, ty: &Type) -> Expr {
        let (framework, is_box) = (
            self.style.framework,
            ty.class_name().and_then(unboxed).is_some(),
        );
        let (assertion, takes_value) = match *expected {
            Expected::Null => ("assertNull", false),
            Expected::NotNull => ("assertNotNull", false),
            Expected::Instance(_) if self.jupiter_has(jupiter::INSTANCE_OF) => {
                ("assertInstanceOf", true)
            }
            Expected::Instance(class) => {
                return framework.assertion(
                    "assertTrue",
                    vec![Expr::InstanceOf(actual.into(), self.erased(class))],
                );
            }
            Expected::Number(Primitive::Boolean, 0) => ("assertFalse", false),
            Expected::Number(Primitive::Boolean, _) => ("assertTrue", false),
            Expected::Boxed(Primitive::Boolean, 0) if is_box => ("assertFalse", false),
            Expected::Boxed(Primitive::Boolean, _) if is_box => ("assertTrue", false),
            _ if self.is_identity(expected, ty) => ("assertSame", true),
            Expected::Array(_) if framework != Framework::Testng => ("assertArrayEquals", true),
            _ => ("assertEquals", true),
        };
        let tolerance = self.tolerance(expected, ty);
        let mut value = takes_value.then(|| self.value(expected, ty));
        // The others cannot choose between two numbers and two objects.
        if let Expected::Boxed(primitive, _) = *expected
            && is_box
            && tolerance.is_none()
            && !self.jupiter_has(jupiter::MIXED_EQUALS)
        {
            value = value.map(|it| it.boxed(primitive));
        }
        self.comparison(assertion, value, actual, tolerance)
    }

    /// JUnit's own way to say what `equals` returns. It calls that on its first argument.
    fn equality(&self, check: &Check, actual: &Expr) -> Option<Expr> {
        let method = self
            .program
            .method(self.invokable(check.view.step).method()?);
        let is_equals = (&*method.name, &*method.descriptor) == ("equals", "(Ljava/lang/Object;)Z");
        (is_equals && check.view.via.is_empty() && self.style.framework != Framework::Testng)
            .then_some(())?;
        let Expr::Call {
            receiver: Some(receiver),
            arguments,
            ..
        } = actual
        else {
            return None;
        };
        let name = if check.expected.is_blank() {
            "assertNotEquals"
        } else {
            "assertEquals"
        };
        let both = vec![Expr::clone(receiver), arguments.first()?.clone()];
        Some(self.style.framework.assertion(name, both))
    }

    fn comparison(
        &self,
        assertion: &'static str,
        value: Option<Expr>,
        actual: Expr,
        tolerance: Option<Expr>,
    ) -> Expr {
        let framework = self.style.framework;
        let mut arguments = Vec::from_iter(value.into_iter().chain([actual]));
        if framework == Framework::Testng {
            arguments.reverse();
        }
        arguments.extend(tolerance);
        framework.assertion(assertion, arguments)
    }

    /// The last argument of an assertion on floating-point numbers, which JUnit 4 always wants.
    pub fn tolerance(&self, expected: &Expected, ty: &Type) -> Option<Expr> {
        let number = |expected: &Expected| match *expected {
            Expected::Number(_, bits) | Expected::Boxed(_, bits) => Some(bits),
            _ => None,
        };
        let inexactness =
            |ty, values: &[u64]| inexactness(ty, values).filter(|_| !self.test.is_exact);
        let (primitive, values): (Primitive, Vec<u64>) = match (ty, expected) {
            (Type::Primitive(primitive), _) => (*primitive, vec![number(expected)?]),
            (Type::Array(element), Expected::Array(all)) => (
                element.primitive()?,
                all.iter().filter_map(number).collect(),
            ),
            _ => return inexactness(unboxed(ty.class_name()?)?, &[number(expected)?]),
        };
        let is_required = (self.style.framework, self.style.assertions)
            == (Framework::Junit4, Assertions::Framework)
            && primitive.sort().is_float();
        inexactness(primitive, &values).or(is_required.then_some(Expr::Number(primitive, 0)))
    }
}
