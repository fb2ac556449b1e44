//! The `+` of strings.

use program::{Constant, DynamicSite, MethodSignature, STRING, Type};
use solver::{Primitive, Sort};

use crate::machine::native::Reply;
use crate::{Ref, Run, Value, Vm};

/// In the recipe of a concatenation, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

#[derive(Clone)]
enum Part {
    Char(u16),
    /// With the overload of `String.valueOf` that prints it.
    Printed(&'static str, Value),
}

/// The text so far.
#[derive(Default, Clone)]
pub struct Joined {
    chars: Vec<Value>,
    length: Value,
    /// Where calls are kept, the length of each part instead.
    lengths: Vec<Value>,
}

impl Joined {
    pub fn push(&mut self, vm: &mut Vm, string: Ref) -> Run<()> {
        self.chars.extend(vm.string_chars(string)?);
        let added = vm.string_length(string)?;
        self.grow(vm, added);
        Ok(())
    }

    fn grow(&mut self, vm: &mut Vm, added: Value) {
        match vm.keeps_calls() {
            true => self.lengths.push(added),
            false => self.length = vm.joined_length(self.length, added),
        }
    }

    pub fn finish(self, vm: &mut Vm) -> Run<Reply> {
        Ok(Reply::Now(match vm.keeps_calls() {
            true => vm.join(&self.chars, &self.lengths)?,
            false => vm.new_string(&self.chars, self.length)?.into(),
        }))
    }
}

pub fn concatenate<'p>(vm: &mut Vm<'p>, site: &'p DynamicSite, arguments: &[Value]) -> Run<Reply> {
    let signature = MethodSignature::parse(&site.descriptor).unwrap_or_default();
    let plain_recipe = vec![ARGUMENT; arguments.len()];
    let mut constants = site.arguments.iter();
    let recipe = match constants.next() {
        Some(Constant::String(recipe)) => recipe,
        _ => &plain_recipe,
    };
    let mut arguments = signature.parameters.iter().zip(arguments);
    let mut parts = Vec::with_capacity(recipe.len());
    for &unit in recipe {
        let part = match unit {
            ARGUMENT => (arguments.next()).map(|(ty, &value)| Part::Printed(value_of(ty), value)),
            CONSTANT => constants.next().map(|it| constant(vm, it)).transpose()?,
            _ => None,
        };
        parts.push(part.unwrap_or(Part::Char(unit)));
    }
    append(vm, Joined::default(), parts.into_iter())
}

fn constant<'p>(vm: &mut Vm<'p>, constant: &'p Constant) -> Run<Part> {
    let ty = match constant {
        Constant::Number(Sort::Long, _) => Type::Primitive(Primitive::Long),
        Constant::Number(Sort::Float, _) => Type::Primitive(Primitive::Float),
        Constant::Number(Sort::Double, _) => Type::Primitive(Primitive::Double),
        Constant::Number(..) => Type::Primitive(Primitive::Int),
        _ => Type::object(),
    };
    Ok(Part::Printed(value_of(&ty), vm.constant(constant)?))
}

fn append(vm: &mut Vm, mut text: Joined, mut parts: std::vec::IntoIter<Part>) -> Run<Reply> {
    loop {
        match parts.next() {
            None => return text.finish(vm),
            Some(Part::Char(unit)) => {
                text.chars.push(unit.into());
                text.grow(vm, 1.into());
            }
            Some(Part::Printed(value_of, value)) => {
                return print_then(vm, value_of, value, |vm, string| {
                    text.push(vm, string)?;
                    append(vm, text, parts)
                });
            }
        }
    }
}

/// The overload of `String.valueOf` for a type.
pub fn value_of(ty: &Type) -> &'static str {
    match ty {
        Type::Primitive(Primitive::Boolean) => "valueOf(Z)Ljava/lang/String;",
        Type::Primitive(Primitive::Char) => "valueOf(C)Ljava/lang/String;",
        Type::Primitive(Primitive::Long) => "valueOf(J)Ljava/lang/String;",
        Type::Primitive(Primitive::Float) => "valueOf(F)Ljava/lang/String;",
        Type::Primitive(Primitive::Double) => "valueOf(D)Ljava/lang/String;",
        Type::Primitive(_) => "valueOf(I)Ljava/lang/String;",
        _ => "valueOf(Ljava/lang/Object;)Ljava/lang/String;",
    }
}

/// Hands `then` what a value adds to a concatenation.
pub fn print_then(
    vm: &mut Vm,
    value_of: &'static str,
    value: Value,
    then: impl FnOnce(&mut Vm, Ref) -> Run<Reply> + Clone + Send + 'static,
) -> Run<Reply> {
    let value_of = vm.method_named(STRING, value_of)?;
    vm.invoke_then(value_of, &[value], |vm, printed| {
        let string = match printed? {
            // `toString` may return null.
            printed if printed.as_object().is_none() => vm.string_from("null")?,
            printed => vm.non_null(printed)?,
        };
        then(vm, string)
    })
}
