//! Prints each check with the assertion that fits its value.

use engine::catalog::Probe;
use program::{Type, generics, unboxed};
use solver::Primitive;

use super::body::Body;
use super::expressions::Context;
use super::{Framework, literals};
use crate::suite::{Check, Expected};

impl Body<'_, '_> {
    pub fn check(&mut self, check: &Check) -> String {
        let (actual, ty) = self.actual(check);
        let is_box = ty.class_name().and_then(unboxed).is_some();
        let is_enum = |field| self.subject.program.field(field).flags.is_enum();
        let truth = |bits| {
            if bits == 0 {
                "assertFalse"
            } else {
                "assertTrue"
            }
        };
        let (assertion, takes_value) = match check.expected {
            Expected::Null => ("assertNull", false),
            Expected::NotNull => ("assertNotNull", false),
            Expected::Number(Primitive::Boolean, bits) => (truth(bits), false),
            Expected::Boxed(Primitive::Boolean, bits) if is_box => (truth(bits), false),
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
            expected = expected.map(|value| self.boxed(primitive, &value));
        }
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

    fn actual(&mut self, check: &Check) -> (String, Type) {
        let object = self.reference(check.step, Context::Untyped);
        let Some(via) = &check.via else {
            return (
                object,
                self.result_type(check.step)
                    .cloned()
                    .unwrap_or_else(Type::object),
            );
        };
        let text = match via.probe {
            Probe::Method(_) => format!("{object}.{}()", via.name),
            Probe::Field(_) => format!("{object}.{}", via.name),
        };
        (text, Type::clone(&via.result))
    }

    /// The last argument of an assertion on floating-point numbers, which JUnit 4 always wants.
    fn tolerance(&mut self, expected: &Expected, ty: &Type) -> Option<String> {
        let number = |expected: &Expected| match *expected {
            Expected::Number(_, bits) | Expected::Boxed(_, bits) => Some(bits),
            _ => None,
        };
        let (primitive, values): (Primitive, Vec<u64>) = match (ty, expected) {
            (Type::Primitive(primitive), _) => (*primitive, vec![number(expected)?]),
            (Type::Array(element), Expected::Array(elements)) => match **element {
                Type::Primitive(primitive) => {
                    (primitive, elements.iter().filter_map(number).collect())
                }
                _ => return None,
            },
            _ => return literals::tolerance(unboxed(ty.class_name()?)?, &[number(expected)?]),
        };
        let is_required = self.framework == Framework::Junit4 && primitive.sort().is_float();
        literals::tolerance(primitive, &values)
            .or_else(|| is_required.then(|| literals::number(self.imports, primitive, 0)))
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
            Expected::List(ref elements) => {
                let (class, method) = match elements.len() {
                    0 => ("java/util/Collections", "emptyList"),
                    1 => ("java/util/Collections", "singletonList"),
                    _ => ("java/util/Arrays", "asList"),
                };
                format!(
                    "{}.{method}({})",
                    self.imports.named(class),
                    self.values(elements, &Type::object())
                )
            }
            Expected::Array(ref elements) => self.array(elements, ty),
        }
    }

    fn array(&mut self, elements: &[Expected], ty: &Type) -> String {
        // A variable may be declared with a wider type than the elements have.
        let has_variables = elements.iter().any(|it| matches!(it, Expected::Same(_)));
        let element = match ty {
            Type::Array(element) if generics::is_reifiable(element) && !has_variables => {
                (**element).clone()
            }
            _ => Type::object(),
        };
        let name = self.imports.ty(&element) + "[]";
        match elements {
            [] => format!("new {}", name.replacen("[]", "[0]", 1)),
            _ => format!("new {name} {{{}}}", self.values(elements, &element)),
        }
    }

    fn values(&mut self, elements: &[Expected], ty: &Type) -> String {
        let values: Vec<String> = elements
            .iter()
            .map(|element| self.value(element, ty))
            .collect();
        values.join(", ")
    }
}
