//! What the JDK's bootstrap methods make for records, switches and dynamic constants.

use program::{Constant, DynamicSite, Field, FieldRef, Handle, PRIMITIVES, STRING, Type};
use solver::{BinaryOp, Relation, Sort};

use crate::{Reason, Ref, Run, Stop, Value, Vm};

const OBJECTS: &str = "java/util/Objects";

fn malformed(site: &DynamicSite) -> Stop {
    let bootstrap = &site.bootstrap;
    Reason::Unsupported.stop(format!(
        "this use of {}.{}",
        bootstrap.class.name.replace('/', "."),
        bootstrap.name
    ))
}

impl<'p> Vm<'p> {
    pub(super) fn record_method(
        &mut self,
        site: &'p DynamicSite,
        arguments: &[Value],
    ) -> Run<Value> {
        let ([Constant::Class(class), _, getters @ ..], [record, others @ ..]) =
            (site.arguments.as_slice(), arguments)
        else {
            return Err(malformed(site));
        };
        let (class, record) = (self.program.resolve_class(class)?, self.non_null(*record)?);
        let mut fields = Vec::new();
        for getter in getters {
            let Constant::Handle(handle) = getter else {
                return Err(malformed(site));
            };
            let Handle::Field(field) = &**handle else {
                return Err(malformed(site));
            };
            let field = self.program.field(self.program.resolve_field(field)?);
            if field.flags.is_static() {
                return Err(malformed(site));
            }
            fields.push(field);
        }
        match (site.name.as_str(), others) {
            ("hashCode", []) => self.record_hash(record, &fields),
            ("equals", &[other]) => match self.object(other) {
                Some(other) if self.is_instance(other, class) => {
                    self.record_equals(record, other, &fields)
                }
                _ => Ok(false.into()),
            },
            ("toString", []) => {
                let mut parts =
                    vec![self.literal(&format!("{}[", self.program.class(class).simple_name()))?];
                for (at, field) in fields.iter().enumerate() {
                    parts.push(self.literal(&format!(
                        "{}{}=",
                        if at == 0 { "" } else { ", " },
                        field.name
                    ))?);
                    let text = self.stringify(
                        &field.erased_type(),
                        self.heap.get(record.field(field.offset)),
                    )?;
                    parts.push(self.non_null(text)?);
                }
                parts.push(self.literal("]")?);
                self.join(&parts)
            }
            _ => Err(malformed(site)),
        }
    }

    /// A component as an object, whose `hashCode` and `equals` are what a record uses.
    fn component(&mut self, record: Ref, field: &Field) -> Run<Value> {
        let value = self.heap.get(record.field(field.offset));
        match field.erased_type() {
            Type::Primitive(primitive) => Ok(self.new_box(primitive, value)?.into()),
            _ => Ok(value),
        }
    }

    fn record_hash(&mut self, record: Ref, fields: &[&Field]) -> Run<Value> {
        // Java leaves the formula open, so the worlds disagree on it.
        self.consult_for_hash();
        let mut hash = Value::from(self.settings.world as i32);
        for field in fields {
            let component = self.component(record, field)?;
            let own = self.invoke(OBJECTS, "hashCode(Ljava/lang/Object;)I", &[component])?;
            hash = self.binary(BinaryOp::Mul, Sort::Int, hash, 31.into());
            hash = self.binary(BinaryOp::Add, Sort::Int, hash, own);
        }
        Ok(hash)
    }

    fn record_equals(&mut self, a: Ref, b: Ref, fields: &[&Field]) -> Run<Value> {
        for field in fields.iter().rev() {
            let pair = [self.component(a, field)?, self.component(b, field)?];
            let same = self.invoke(
                OBJECTS,
                "equals(Ljava/lang/Object;Ljava/lang/Object;)Z",
                &pair,
            )?;
            if self.check(Relation::Eq, Sort::Int, same, false.into()) {
                return Ok(false.into());
            }
        }
        Ok(true.into())
    }

    /// The position of the first label that matches, from a given one on.
    pub(super) fn pattern_switch(
        &mut self,
        site: &'p DynamicSite,
        arguments: &[Value],
    ) -> Run<Value> {
        let &[target, restart] = arguments else {
            return Err(malformed(site));
        };
        if !site.descriptor.starts_with("(L") && !site.descriptor.starts_with("([") {
            return Err(Reason::Unsupported.stop("patterns on primitives"));
        }
        let Some(target) = self.object(target) else {
            return Ok((-1).into());
        };
        for (at, label) in site
            .arguments
            .iter()
            .enumerate()
            .skip(self.pin(restart) as usize)
        {
            if self.matches(site, target, label)? {
                return Ok((at as i32).into());
            }
        }
        Ok((site.arguments.len() as i32).into())
    }

    fn matches(&mut self, site: &DynamicSite, target: Ref, label: &'p Constant) -> Run<bool> {
        let (value, expected) = match label {
            Constant::Class(class) => {
                return Ok(self.is_instance(target, self.program.resolve_class(class)?));
            }
            Constant::String(name) if site.bootstrap.name == "enumSwitch" => {
                self.cast(target.into(), self.program.load("java/lang/Enum")?)?;
                return self.is_named(target, name);
            }
            Constant::String(_) => {
                let label = self.constant(label)?;
                (
                    self.invoke(
                        STRING,
                        "equals(Ljava/lang/Object;)Z",
                        &[label, target.into()],
                    )?,
                    true.into(),
                )
            }
            &Constant::Number(Sort::Int, bits) => match self.unboxed(target) {
                Some((ty, value)) if ty.sort() == Sort::Int => (value, Value::concrete(bits)),
                _ => return Ok(false),
            },
            // This is `EnumDesc.of(ClassDesc.of(class), name)`.
            Constant::Dynamic(label) => {
                let [_, Constant::Dynamic(class), Constant::String(name)] =
                    label.arguments.as_slice()
                else {
                    return Err(malformed(site));
                };
                let [_, Constant::String(class)] = class.arguments.as_slice() else {
                    return Err(malformed(site));
                };
                let class = self
                    .program
                    .load(&String::from_utf16_lossy(class).replace('.', "/"))?;
                return Ok(self.is_instance(target, class) && self.is_named(target, name)?);
            }
            _ => return Err(malformed(site)),
        };
        Ok(self.check(Relation::Eq, Sort::Int, value, expected))
    }

    fn is_named(&mut self, constant: Ref, name: &[u16]) -> Run<bool> {
        let own = self.invoke(
            "java/lang/Enum",
            "name()Ljava/lang/String;",
            &[constant.into()],
        )?;
        let own = self.non_null(own)?;
        Ok(self.string_units(own)? == name)
    }

    /// The constants of `ConstantBootstraps` that are objects.
    pub(super) fn dynamic_constant(&mut self, site: &'p DynamicSite) -> Run<Value> {
        let ty = Type::parse(&site.descriptor).filter(|ty| !matches!(ty, Type::Primitive(_)));
        let ty = ty.filter(|_| site.bootstrap.class.name == "java/lang/invoke/ConstantBootstraps");
        let class = ty
            .as_ref()
            .ok_or_else(|| malformed(site))?
            .class_name()
            .unwrap_or_default();
        match (site.bootstrap.name.as_str(), site.arguments.as_slice()) {
            ("nullConstant", []) => Ok(Value::NULL),
            ("primitiveClass", []) if class == "java/lang/Class" => {
                let primitive = PRIMITIVES
                    .iter()
                    .find(|row| site.name.starts_with(row.1))
                    .map(|row| row.0);
                Ok(self.mirror(self.program.primitive(primitive))?.into())
            }
            ("enumConstant" | "getStaticFinal", []) => self.static_constant(class, site),
            ("getStaticFinal", [Constant::Class(owner)]) => self.static_constant(&owner.name, site),
            _ => Err(malformed(site)),
        }
    }

    fn static_constant(&mut self, owner: &str, site: &DynamicSite) -> Run<Value> {
        let field = FieldRef::new(owner, &site.name, &site.descriptor);
        let field = self.program.field(self.program.resolve_field(&field)?);
        if !field.flags.is_static() {
            return Err(malformed(site));
        }
        let statics = self.initialise(field.class)?;
        Ok(self.heap.get(statics.field(field.offset)))
    }
}
