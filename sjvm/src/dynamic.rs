//! `invokedynamic`, linked by the name of its bootstrap method instead of by running it.

use program::{ClassId, Constant, DynamicSite, Kind, MethodSignature, Reg, STRING, Type};
use solver::{Primitive, Sort};

use crate::{Reason, Ref, Run, Value, Vm};

/// In the recipe of a concatenation, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

impl<'p> Vm<'p> {
    pub(super) fn invoke_dynamic(
        &mut self,
        host: ClassId,
        site: &'p DynamicSite,
        args: Reg,
    ) -> Run<Value> {
        let (kinds, _) = Kind::of_method(&site.descriptor).unwrap_or_default();
        let arguments = self.arguments(self.base + usize::from(args), &kinds);
        match site.bootstrap.class.name.as_str() {
            "java/lang/invoke/LambdaMetafactory" => {
                let class = self.program.lambda_class(host, site)?;
                if arguments.is_empty() {
                    // The holder of the class's statics is as good as its one instance.
                    return Ok(self.initialise(class)?.into());
                }
                let lambda = self.new_object(class)?;
                for (position, &captured) in arguments.iter().enumerate() {
                    self.heap.set(lambda.element(position), captured);
                }
                Ok(lambda.into())
            }
            "java/lang/invoke/StringConcatFactory" => self.concatenate(site, &arguments),
            "java/lang/runtime/ObjectMethods" => self.record_method(site, &arguments),
            "java/lang/runtime/SwitchBootstraps" => self.pattern_switch(site, &arguments),
            other => Err(Reason::Unsupported.stop(format!("invokedynamic through {other}"))),
        }
    }

    fn concatenate(&mut self, site: &'p DynamicSite, arguments: &[Value]) -> Run<Value> {
        let types = MethodSignature::parse(&site.descriptor)
            .unwrap_or_default()
            .parameters;
        let plain_recipe = vec![ARGUMENT; arguments.len()];
        let mut constants = site.arguments.iter();
        let recipe = match constants.next() {
            Some(Constant::String(recipe)) => recipe,
            _ => &plain_recipe,
        };
        let mut arguments = types.iter().zip(arguments);
        let (mut chars, mut length) = (Vec::new(), Value::from(0));
        for &unit in recipe {
            let part = match unit {
                ARGUMENT => arguments
                    .next()
                    .map(|(ty, &value)| self.stringify(ty, value)),
                CONSTANT => constants.next().map(|it| self.constant_text(it)),
                _ => None,
            };
            let added = match part.transpose()? {
                Some(part) => {
                    let part = self.non_null(part)?;
                    chars.extend(self.string_chars(part)?);
                    self.string_length(part)?
                }
                None => {
                    chars.push(unit.into());
                    1.into()
                }
            };
            length = self.joined_length(length, added);
        }
        Ok(self.new_string(&chars, length)?.into())
    }

    fn constant_text(&mut self, constant: &'p Constant) -> Run<Value> {
        let ty = match constant {
            Constant::Number(Sort::Long, _) => Type::Primitive(Primitive::Long),
            Constant::Number(Sort::Float, _) => Type::Primitive(Primitive::Float),
            Constant::Number(Sort::Double, _) => Type::Primitive(Primitive::Double),
            Constant::Number(..) => Type::Primitive(Primitive::Int),
            _ => Type::object(),
        };
        let value = self.constant(constant)?;
        self.stringify(&ty, value)
    }

    pub(super) fn join(&mut self, strings: &[Ref]) -> Run<Value> {
        let (mut chars, mut length) = (Vec::new(), Value::from(0));
        for &string in strings {
            chars.extend(self.string_chars(string)?);
            let added = self.string_length(string)?;
            length = self.joined_length(length, added);
        }
        Ok(self.new_string(&chars, length)?.into())
    }

    /// What a value adds to a concatenation.
    pub(super) fn stringify(&mut self, ty: &Type, value: Value) -> Run<Value> {
        let value_of = match ty {
            Type::Primitive(Primitive::Boolean) => "valueOf(Z)Ljava/lang/String;",
            Type::Primitive(Primitive::Char) => "valueOf(C)Ljava/lang/String;",
            Type::Primitive(Primitive::Long) => "valueOf(J)Ljava/lang/String;",
            Type::Primitive(Primitive::Float) => "valueOf(F)Ljava/lang/String;",
            Type::Primitive(Primitive::Double) => "valueOf(D)Ljava/lang/String;",
            Type::Primitive(_) => "valueOf(I)Ljava/lang/String;",
            _ => "valueOf(Ljava/lang/Object;)Ljava/lang/String;",
        };
        match self.invoke(STRING, value_of, &[value])? {
            // `toString` may return null.
            text if text.as_object().is_none() => Ok(self.string_from("null")?.into()),
            text => Ok(text),
        }
    }
}
