//! Prints each check with the assertion that fits its value.

use solver::Primitive;

use super::body::Body;
use super::expressions::Context;
use super::{Framework, literals};
use crate::analysis::catalog::Probe;
use crate::program::{Type, unboxed};
use crate::suite::{Check, Expected};

impl Body<'_, '_> {
    pub fn check(&mut self, check: &Check) -> String {
        let object = self.reference(check.step, Context::Untyped);
        let (actual, ty) = match &check.via {
            None => (
                object,
                self.result_type(check.step)
                    .cloned()
                    .unwrap_or_else(Type::object),
            ),
            Some(via) => {
                let call = if matches!(via.probe, Probe::Method(_)) {
                    "()"
                } else {
                    ""
                };
                (
                    format!("{object}.{}{call}", via.name),
                    Type::clone(&via.result),
                )
            }
        };
        let is_box = ty.class_name().and_then(unboxed).is_some();
        let is_junit4 = self.framework == Framework::Junit4;
        let (assertion, expected, tolerance) = match check.expected {
            Expected::Null => ("assertNull", None, None),
            Expected::NotNull => ("assertNotNull", None, None),
            Expected::Number(Primitive::Boolean, bits) => (
                if bits == 0 {
                    "assertFalse"
                } else {
                    "assertTrue"
                },
                None,
                None,
            ),
            Expected::Boxed(Primitive::Boolean, bits) if is_box => (
                if bits == 0 {
                    "assertFalse"
                } else {
                    "assertTrue"
                },
                None,
                None,
            ),
            Expected::Number(primitive, bits) => {
                let exact = (is_junit4 && primitive.sort().is_float())
                    .then(|| literals::number(self.imports, primitive, 0));
                (
                    "assertEquals",
                    Some(literals::number(self.imports, primitive, bits)),
                    literals::tolerance(primitive, bits).or(exact),
                )
            }
            Expected::Boxed(primitive, bits) if is_box => {
                match literals::tolerance(primitive, bits) {
                    None if is_junit4 => ("assertEquals", Some(self.boxed(primitive, bits)), None),
                    tolerance => (
                        "assertEquals",
                        Some(literals::typed_number(self.imports, primitive, bits)),
                        tolerance,
                    ),
                }
            }
            Expected::Same(_) => ("assertSame", Some(self.value(&check.expected, &ty)), None),
            Expected::Constant(field) if !self.subject.program.field(field).flags.is_enum() => {
                ("assertSame", Some(self.value(&check.expected, &ty)), None)
            }
            Expected::Array(ref elements) => {
                let numbers = elements.iter().filter_map(|it| match *it {
                    Expected::Number(primitive, bits) => literals::tolerance(primitive, bits),
                    _ => None,
                });
                let widest = numbers.max_by_key(|it| {
                    it.trim_start_matches("1e")
                        .trim_end_matches('f')
                        .parse::<i32>()
                        .ok()
                });
                let exact = match &ty {
                    Type::Array(element) if is_junit4 => match **element {
                        Type::Primitive(it) if it.sort().is_float() => {
                            Some(literals::number(self.imports, it, 0))
                        }
                        _ => None,
                    },
                    _ => None,
                };
                (
                    "assertArrayEquals",
                    Some(self.value(&check.expected, &ty)),
                    widest.or(exact),
                )
            }
            _ => ("assertEquals", Some(self.value(&check.expected, &ty)), None),
        };
        let arguments: Vec<String> = expected
            .into_iter()
            .chain([actual])
            .chain(tolerance)
            .collect();
        format!(
            "{}({});",
            self.imports.assertion(assertion),
            arguments.join(", ")
        )
    }

    fn value(&mut self, expected: &Expected, ty: &Type) -> String {
        match *expected {
            Expected::Null | Expected::NotNull => "null".into(),
            Expected::Number(primitive, bits) => literals::number(self.imports, primitive, bits),
            Expected::Boxed(primitive, bits) => {
                literals::typed_number(self.imports, primitive, bits)
            }
            Expected::Text(ref text) => literals::string(self.imports, text),
            Expected::Same(step) => self.reference(step, Context::Untyped),
            Expected::Constant(field) => {
                let field = self.subject.program.field(field);
                format!("{}.{}", self.imports.class(field.class), field.name)
            }
            Expected::Class(class) => format!("{}.class", self.imports.class(class)),
            Expected::List(ref elements) if elements.is_empty() => format!(
                "{}.emptyList()",
                self.imports.named("java/util/Collections")
            ),
            Expected::List(ref elements) => {
                let elements = self.values(elements, &Type::object());
                format!(
                    "{}.asList({elements})",
                    self.imports.named("java/util/Arrays")
                )
            }
            Expected::Array(ref elements) => {
                let element = match ty {
                    Type::Array(element)
                        if crate::analysis::generics::is_reifiable(element)
                            && !elements.iter().any(|it| matches!(it, Expected::Same(_))) =>
                    {
                        (**element).clone()
                    }
                    _ => Type::object(),
                };
                let name = self.imports.ty(&element) + "[]";
                match elements.is_empty() {
                    true => format!("new {}", name.replacen("[]", "[0]", 1)),
                    false => format!("new {name} {{{}}}", self.values(elements, &element)),
                }
            }
        }
    }

    fn values(&mut self, elements: &[Expected], ty: &Type) -> String {
        elements
            .iter()
            .map(|element| self.value(element, ty))
            .collect::<Vec<_>>()
            .join(", ")
    }
}
