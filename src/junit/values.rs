//! The value that an assertion expects.

use engine::harness::values::to_float;
use program::{Type, generics};
use solver::Primitive;

use super::body::{Body, Context};
use crate::java::{Expr, New};
use crate::suite::Expected;

/// From this release on, there are `List.of` and `Set.of`.
pub const WITH_FACTORIES: u16 = 9;

impl Body<'_, '_> {
    pub fn value(&mut self, expected: &Expected, ty: &Type) -> Expr {
        match *expected {
            Expected::Null | Expected::NotNull | Expected::Calls(_) | Expected::Untouched => {
                Expr::Null
            }
            Expected::Number(primitive, bits) => Expr::assignable(primitive, bits),
            Expected::Boxed(primitive, bits) => Expr::Number(primitive, bits),
            Expected::Text(ref text) => Expr::Text(text.to_vec()),
            Expected::Made(notation, ref from)
                if let Expected::Number(_, millis) = **from
                    && let Some(moment) = self.moment(notation.class, millis) =>
            {
                moment
            }
            Expected::Made(notation, ref from) => {
                let from = vec![self.value(from, ty)];
                match notation.maker {
                    Some(maker) => Expr::class_named(notation.class).call(maker, from),
                    None => New::of(Type::class(notation.class), from).into(),
                }
            }
            Expected::Same(step) => self.reference(step, Context::Untyped),
            Expected::Constant(field) => Expr::static_field(self.program, field),
            Expected::Class(class) | Expected::Instance(class) => self.class(class).field("class"),
            Expected::List(ref elements) => self.collection(elements, false),
            Expected::Set(ref elements) => self.collection(elements, true),
            Expected::Array(ref elements) => self.array(elements, ty),
        }
    }

    pub fn values(&mut self, all: &[Expected]) -> Vec<Expr> {
        all.iter()
            .map(|it| self.value(it, &Type::object()))
            .collect()
    }

    fn collection(&mut self, elements: &[Expected], is_set: bool) -> Expr {
        const COLLECTIONS: &str = "java/util/Collections";
        // A single array would be taken for the elements.
        let is_array = |it: &Expected| matches!(*it, Expected::Same(it) if matches!(self.result_type(it), Some(Type::Array(_))));
        let has_factory = self.program.class(self.catalog.subject).test_release() >= WITH_FACTORIES
            && !elements
                .iter()
                .any(|it| *it == Expected::Null || is_array(it));
        let (class, method) = match (elements.len(), is_set) {
            (_, false) if has_factory => ("java/util/List", "of"),
            (_, true) if has_factory => ("java/util/Set", "of"),
            (0, false) => (COLLECTIONS, "emptyList"),
            (0, true) => (COLLECTIONS, "emptySet"),
            (1, false) => (COLLECTIONS, "singletonList"),
            (1, true) => (COLLECTIONS, "singleton"),
            _ => ("java/util/Arrays", "asList"),
        };
        let made = Expr::class_named(class).call(method, self.values(elements));
        match is_set && method == "asList" {
            true => Expr::from(New {
                has_diamond: true,
                ..New::of(Type::class("java/util/HashSet"), vec![made])
            }),
            false => made,
        }
    }

    fn array(&mut self, elements: &[Expected], ty: &Type) -> Expr {
        // A variable may be declared with a wider type than the elements have.
        let has_variables = elements.iter().any(|it| matches!(it, Expected::Same(_)));
        let element = match ty {
            Type::Array(it) if generics::is_reifiable(it) && !has_variables => Type::clone(it),
            _ => Type::object(),
        };
        let values: Vec<Expr> = elements.iter().map(|it| self.value(it, &element)).collect();
        if let Some(text) = as_chars(&values).filter(|_| element.primitive().is_some()) {
            return text;
        }
        match elements {
            [] => Expr::BlankArray(Type::Array(element.into()), 0),
            _ => Expr::Array(Some(Type::Array(element.into())), values),
        }
    }
}

/// An array of several letters is written as their text.
pub fn as_chars(elements: &[Expr]) -> Option<Expr> {
    let letter = |it: &Expr| match *it {
        Expr::Number(Primitive::Char, unit @ 0x20..0x7f) => Some(unit as u16),
        _ => None,
    };
    let text: Vec<u16> = elements.iter().map(letter).collect::<Option<_>>()?;
    (text.len() > 2).then(|| Expr::Text(text).call("toCharArray", []))
}

/// How far results may be off, unless all are round. `Math` may differ in the last digit.
pub fn inexactness(ty: Primitive, values: &[u64]) -> Option<Expr> {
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
