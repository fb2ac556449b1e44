//! The same assertions in the words of AssertJ.

use engine::catalog::Probe;
use engine::harness::values::to_float;
use program::{Type, generics, unboxed};
use solver::Primitive;

use super::body::Body;
use crate::java::Expr;
use crate::suite::Expected;

pub fn assertj(name: &'static str, argument: Expr) -> Expr {
    Expr::Imported("org/assertj/core/api/Assertions", name, vec![argument])
}

impl Body<'_, '_> {
    /// What a test asserts of the lambda with its last call, and of the exception.
    pub fn fluent_act(&mut self, lambda: Expr) -> Expr {
        let Some(class) = self.test.throws else {
            return assertj("assertThatCode", lambda).call("doesNotThrowAnyException", []);
        };
        let mut chain = assertj("assertThatThrownBy", lambda)
            .call("isInstanceOf", [self.class(class).field("class")]);
        for check in self
            .test
            .checks
            .iter()
            .filter(|it| it.view.probe() == Some(Probe::Thrown))
        {
            let name = match check.expected {
                Expected::Text(_) => "hasMessage",
                _ if check.view.via.len() == 1 => "isSameAs",
                _ => "hasCause",
            };
            chain = chain.call(name, [self.value(&check.expected, &Type::object())]);
        }
        chain
    }

    pub fn fluent_assertion(&mut self, expected: &Expected, mut actual: Expr, ty: &Type) -> Expr {
        let mut ty = ty.clone();
        // javac finds no one `assertThat` for a generic result, or for a type that fits two.
        if self.test.is_explicit && ty.primitive().is_none() && !matches!(ty, Type::Array(_)) {
            ty = Type::object();
            actual = actual.cast(&ty);
        }
        let number = ty.primitive().or(ty.class_name().and_then(unboxed));
        let class = self.program.load_type(&ty).ok();
        let is_collection =
            class.is_some_and(|it| self.program.extends(it, "java/util/Collection"));
        let tolerance = self
            .tolerance(expected, &ty)
            .map(|it| assertj("within", it));
        let (name, arguments) = match *expected {
            Expected::Null => ("isNull", vec![]),
            Expected::NotNull => ("isNotNull", vec![]),
            Expected::Instance(_) => ("isInstanceOf", vec![self.value(expected, &ty)]),
            Expected::Number(of, bits) | Expected::Boxed(of, bits) => match of {
                Primitive::Boolean if number.is_some() => {
                    (if bits == 0 { "isFalse" } else { "isTrue" }, vec![])
                }
                _ if number.is_some() && of.sort().is_float() && to_float(of, bits).is_nan() => {
                    ("isNaN", vec![])
                }
                _ if tolerance.is_some() => ("isCloseTo", vec![Expr::Number(of, bits)]),
                _ => ("isEqualTo", vec![Expr::Number(of, bits)]),
            },
            Expected::Array(ref all) if all.is_empty() => ("isEmpty", vec![]),
            Expected::Array(_) if tolerance.is_some() => {
                ("containsExactly", vec![self.value(expected, &ty)])
            }
            Expected::List(ref all) | Expected::Set(ref all) if is_collection && all.is_empty() => {
                ("isEmpty", vec![])
            }
            Expected::List(ref all) if is_collection && self.are_elements(all, &ty) => {
                ("containsExactly", self.values(all))
            }
            Expected::Set(ref all) if is_collection && self.are_elements(all, &ty) => {
                ("containsExactlyInAnyOrder", self.values(all))
            }
            _ if self.is_identity(expected, &ty) => ("isSameAs", vec![self.value(expected, &ty)]),
            _ => ("isEqualTo", vec![self.value(expected, &ty)]),
        };
        assertj("assertThat", actual).call(name, arguments.into_iter().chain(tolerance))
    }

    /// Whether javac takes these for elements of one of the JDK's collections, and without a warning.
    fn are_elements(&self, all: &[Expected], ty: &Type) -> bool {
        let ([element], generics) = (ty.arguments(), generics::Generics(self.program)) else {
            return false;
        };
        let fits = |it: &Expected| match *it {
            Expected::Same(step) => self
                .result_type(step)
                .is_some_and(|it| generics.is_assignable(it, element)),
            Expected::Null | Expected::List(_) => false,
            _ => true,
        };
        ty.class_name().is_some_and(|it| it.starts_with("java/"))
            && element.class_name().is_some()
            && element.arguments().is_empty()
            && all.iter().all(fits)
    }
}
