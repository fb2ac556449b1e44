//! What each instruction needs of its registers, and what it leaves in them.

use solver::{BinaryOp, Primitive};

use super::THROWABLE;
use super::held::{Classes, Held, Named, Types, element, split_descriptor};
use crate::pool::Parsed;
use crate::types::letter;
use crate::{
    CallKind, ClassRef, Constant, DynamicSite, Handle, Insn, Kind, OBJECT, Operand, Reg, STRING,
    validate,
};

const INT: Named = Named::Number(Kind::Int);
const ANY_OBJECT: Named = Named::Class(OBJECT);

pub struct Rules<'a> {
    pub types: Types<'a>,
    /// What the method returns.
    pub result: Option<Named<'a>>,
}

fn of_kind(kind: Kind) -> Named<'static> {
    match kind {
        Kind::Reference => ANY_OBJECT,
        number => Named::Number(number),
    }
}

fn named(class: &ClassRef) -> Parsed<Named<'_>> {
    match class.name.as_str() {
        array if array.starts_with('[') => Named::of_field(array),
        name if validate::is_class_name(name) => Ok(Named::Class(name)),
        name => Err(format!("`{}` is no class name", name.escape_debug())),
    }
}

fn misuse(found: &str, wanted: &str) -> String {
    format!("it uses {found} as {wanted}").replace('/', ".")
}

impl<'a> Rules<'a> {
    fn expect(&self, held: Held, wanted: Named) -> Parsed<()> {
        if !held.is(wanted.kind()) {
            return Err("it reads a variable as the wrong type".into());
        }
        let Named::Class(wanted) = wanted else {
            return Ok(());
        };
        let mut classes = self.types.classes(held).iter();
        (classes.find(|found| !self.types.is_assignable(found, wanted)))
            .map_or(Ok(()), |found| Err(misuse(found, wanted)))
    }

    #[rustfmt::skip]
    pub fn apply(&mut self, insn: &'a Insn, at: u32, registers: &mut [Held]) -> Parsed<()> {
        let get = |register: Reg| registers.get(usize::from(register)).copied().unwrap_or(Held::UNUSABLE);
        let operand = |operand: Operand| match operand {
            Operand::Reg(register) => get(register),
            Operand::Const(bits) => Held::constant(bits),
        };
        let (dst, held) = match *insn {
            Insn::Move { dst, src } => (dst, operand(src)),
            Insn::Load { dst, ref constant } => (dst, self.types.of(type_of(constant)?)),
            Insn::Unary { op, sort, dst, a } => {
                self.expect(get(a), Named::Number(Kind::of_sort(sort)))?;
                (dst, Held::number(Kind::of_sort(op.result_sort(sort))))
            }
            Insn::Binary { op, sort, dst, a, b } => {
                let number = Named::Number(Kind::of_sort(sort));
                let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr);
                self.expect(get(a), number)?;
                self.expect(operand(b), if shifts { INT } else { number })?;
                (dst, Held::number(Kind::of_sort(op.result_sort(sort))))
            }
            Insn::If { test, a, b, .. } => {
                self.expect(get(a), of_kind(test.kind))?;
                return self.expect(operand(b), of_kind(test.kind));
            }
            Insn::Goto { .. } | Insn::Ret { .. } => return Ok(()),
            Insn::Switch { key, .. } => return self.expect(get(key), INT),
            Insn::Jsr { dst, .. } => (dst, Held::Address(at + 1)),
            Insn::Return { value } => return match (value, self.result) {
                (Some(value), Some(wanted)) => self.expect(get(value), wanted),
                (None, None) => Ok(()),
                _ => Err("it does not return what it declares".into()),
            },
            Insn::Throw { exception } => return self.expect(get(exception), Named::Class(THROWABLE)),
            Insn::GetField { dst, object, ref field } => {
                self.expect(get(object), named(&field.class)?)?;
                (dst, self.types.of(Named::of_field(&field.descriptor)?))
            }
            Insn::PutField { object, value, ref field } => {
                self.expect(get(object), named(&field.class)?)?;
                return self.expect(get(value), Named::of_field(&field.descriptor)?);
            }
            Insn::GetStatic { dst, ref field } => (dst, self.types.of(Named::of_field(&field.descriptor)?)),
            Insn::PutStatic { value, ref field } => {
                return self.expect(get(value), Named::of_field(&field.descriptor)?);
            }
            Insn::ArrayLoad { element, dst, array, index } => {
                self.expect(get(index), INT)?;
                (dst, self.element_of(get(array), element)?)
            }
            Insn::ArrayStore { element, array, index, value } => {
                self.expect(get(index), INT)?;
                self.element_of(get(array), element)?;
                let kind = element.map_or(Kind::Reference, |it| Kind::of_sort(it.sort()));
                return self.expect(get(value), of_kind(kind));
            }
            Insn::ArrayLength { dst, array } => {
                self.expect(get(array), ANY_OBJECT)?;
                if let Some(other) = self.types.classes(get(array)).iter().find(|it| !it.starts_with('[')) {
                    return Err(misuse(other, "an array"));
                }
                (dst, Held::number(Kind::Int))
            }
            Insn::New { dst, ref class } => (dst, self.types.of(named(class)?)),
            Insn::NewArray { dst, ref class, lengths, dimensions } => {
                (0..dimensions.into()).try_for_each(|at: Reg| self.expect(get(lengths + at), INT))?;
                (dst, self.types.of(named(class)?))
            }
            Insn::CheckCast { object, ref class } => {
                named(class)?;
                (object, self.narrowed(get(object), &class.name)?)
            }
            Insn::InstanceOf { dst, object, .. } => {
                self.expect(get(object), ANY_OBJECT)?;
                (dst, Held::number(Kind::Int))
            }
            Insn::Invoke { kind, dst, args, ref method } => {
                if method.name.starts_with('<') && (method.name != "<init>" || kind != CallKind::Special) {
                    return Err(format!("it calls {} as a method", method.name));
                }
                let receiver = (kind != CallKind::Static).then(|| named(&method.class)).transpose()?;
                (dst, self.call(receiver, &method.descriptor, args, registers)?)
            }
            Insn::InvokeDynamic { dst, args, ref site } => {
                self.check_site(site)?;
                (dst, self.call(None, &site.descriptor, args, registers)?)
            }
            Insn::Monitor { object, .. } => return self.expect(get(object), ANY_OBJECT),
        };
        *registers.get_mut(usize::from(dst)).ok_or("its operand stack overflows")? = held;
        Ok(())
    }

    fn call(
        &mut self,
        receiver: Option<Named>,
        descriptor: &'a str,
        args: Reg,
        registers: &mut [Held],
    ) -> Parsed<Held> {
        let (parameters, result) = split_descriptor(descriptor)?;
        let passed = registers.get_mut(args.into()..).unwrap_or_default();
        let mut next = 0;
        for wanted in receiver.into_iter().chain(parameters) {
            self.expect(passed.get(next).copied().unwrap_or(Held::UNUSABLE), wanted)?;
            next += usize::from(wanted.kind().width());
        }
        // They become the callee's variables.
        passed.fill(Held::UNUSABLE);
        Ok(result.map_or(Held::UNUSABLE, |ty| self.types.of(ty)))
    }

    /// `primitive` is `None` for references.
    fn element_of(&mut self, array: Held, primitive: Option<Primitive>) -> Parsed<Held> {
        self.expect(array, ANY_OBJECT)?;
        let mut elements = Classes::new();
        for &class in self.types.classes(array) {
            match (element(class), primitive) {
                (Some(Named::Class(element)), None) => elements.push(element),
                (Some(_), Some(Primitive::Byte)) if class == "[Z" => {}
                (Some(Named::Number(_)), Some(wanted)) if class.ends_with(letter(wanted)) => {}
                _ => return Err(misuse(class, "an array of another type")),
            }
        }
        Ok(match primitive {
            Some(primitive) => Held::number(Kind::of_sort(primitive.sort())),
            None => self.types.any_of(elements),
        })
    }

    /// What is known after a cast. The register may be a variable, so it keeps a narrower type.
    fn narrowed(&mut self, held: Held, to: &'a str) -> Parsed<Held> {
        self.expect(held, ANY_OBJECT)?;
        let narrower = self.types.classes(held).iter().filter_map(|&from| {
            match self.types.is_assignable(from, to) {
                true => Some(from),
                false => self.types.is_assignable(to, from).then_some(to),
            }
        });
        Ok(self.types.any_of(narrower.collect()))
    }

    /// The machine stands in for these bootstrap methods, and with them for their checks.
    fn check_site(&self, site: &DynamicSite) -> Parsed<()> {
        let (parameters, result) = split_descriptor(&site.descriptor)?;
        let gives_string =
            || matches!(result, Some(Named::Class(to)) if self.types.is_assignable(STRING, to));
        let gives_int = matches!(result, Some(Named::Number(Kind::Int)));
        let is_right = match (site.bootstrap.class.name.as_str(), &parameters[..]) {
            ("java/lang/invoke/StringConcatFactory", _) => gives_string(),
            ("java/lang/runtime/SwitchBootstraps", parameters) => {
                gives_int && matches!(parameters, [_, Named::Number(Kind::Int)])
            }
            ("java/lang/runtime/ObjectMethods", [Named::Class(record), others @ ..]) => {
                let is_own = |argument: &Constant| match argument {
                    Constant::Class(class) => class.name == *record,
                    Constant::Handle(handle) => {
                        matches!(&**handle, Handle::Field(it) if it.class.name == *record)
                    }
                    _ => true,
                };
                site.arguments.iter().all(is_own)
                    && others.iter().all(|it| it.kind() == Kind::Reference)
                    && if site.name == "toString" {
                        gives_string()
                    } else {
                        gives_int
                    }
            }
            ("java/lang/runtime/ObjectMethods", _) => false,
            _ => true,
        };
        (is_right.then_some(())).ok_or_else(|| "it has a malformed call site".into())
    }
}

fn type_of(constant: &Constant) -> Parsed<Named<'_>> {
    Ok(match constant {
        Constant::Number(sort, _) => Named::Number(Kind::of_sort(*sort)),
        Constant::String(_) => Named::Class(STRING),
        Constant::Class(_) => Named::Class("java/lang/Class"),
        Constant::MethodType(_) => Named::Class("java/lang/invoke/MethodType"),
        Constant::Handle(_) => Named::Class("java/lang/invoke/MethodHandle"),
        Constant::Dynamic(site) => Named::of_field(&site.descriptor)?,
    })
}
