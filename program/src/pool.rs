//! Reads a class file's constant pool into our own types.

use std::sync::OnceLock;

use ristretto_classfile::attributes::Attribute;
use ristretto_classfile::{ClassFile, Constant as Entry, ReferenceKind};
use solver::Sort;

use crate::code::MemberRef;
use crate::{CallKind, ClassRef, Constant, DynamicSite, Handle};

/// Dynamic constants may take others as arguments. Only damage makes them this many.
const MAX_DYNAMIC_CONSTANTS: usize = 4096;
const MAX_DYNAMIC_NESTING: usize = 16;

/// Errors are the cause, in words.
pub type Parsed<T> = Result<T, String>;

#[derive(Clone, Copy)]
pub struct Pool<'a>(pub &'a ClassFile<'static>);

impl<'a> Pool<'a> {
    fn entry(self, index: u16) -> Parsed<&'a Entry<'static>> {
        self.0
            .constant_pool
            .get(index)
            .ok_or_else(|| unexpected(index))
    }

    pub fn text(self, index: u16) -> Parsed<String> {
        match self.entry(index)? {
            Entry::Utf8(text) => Ok(text.to_rust_string()),
            _ => Err(unexpected(index)),
        }
    }

    pub fn class_name(self, index: u16) -> Parsed<String> {
        match self.entry(index)? {
            Entry::Class(name) => self.text(*name),
            _ => Err(unexpected(index)),
        }
    }

    pub fn class(self, index: u16) -> Parsed<ClassRef> {
        Ok(ClassRef::new(&self.class_name(index)?))
    }

    pub fn name_and_type(self, index: u16) -> Parsed<(String, String)> {
        let found = self.0.constant_pool.try_get_name_and_type(index);
        let (&name, &descriptor) = found.map_err(|_| unexpected(index))?;
        Ok((self.text(name)?, self.text(descriptor)?))
    }

    pub fn member<Id>(self, index: u16) -> Parsed<MemberRef<Id>> {
        let pool = &self.0.constant_pool;
        let (&class, &name_and_type) = (pool.try_get_method_ref(index))
            .or_else(|_| pool.try_get_field_ref(index))
            .or_else(|_| pool.try_get_interface_method_ref(index))
            .map_err(|_| unexpected(index))?;
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        Ok(MemberRef {
            class: self.class(class)?,
            name,
            descriptor,
            resolved: OnceLock::new(),
        })
    }

    pub fn constant(self, index: u16) -> Parsed<Constant> {
        self.nested_constant(index, 0, &mut 0)
    }

    fn nested_constant(self, index: u16, depth: usize, count: &mut usize) -> Parsed<Constant> {
        Ok(match self.entry(index)? {
            Entry::Integer(value) => Constant::Number(Sort::Int, i64::from(*value) as u64),
            Entry::Long(value) => Constant::Number(Sort::Long, *value as u64),
            Entry::Float(value) => Constant::Number(Sort::Float, value.to_bits().into()),
            Entry::Double(value) => Constant::Number(Sort::Double, value.to_bits()),
            Entry::String(text) => match self.entry(*text)? {
                Entry::Utf8(text) => {
                    Constant::String(text.to_utf16().map_err(|error| error.to_string())?)
                }
                _ => return Err(unexpected(index)),
            },
            Entry::Class(_) => Constant::Class(self.class(index)?),
            Entry::MethodType(descriptor) => Constant::MethodType(self.text(*descriptor)?),
            Entry::MethodHandle { .. } => Constant::Handle(Box::new(self.handle(index)?)),
            Entry::Dynamic {
                bootstrap_method_attr_index: bootstrap,
                name_and_type_index: name_and_type,
            }
            | Entry::InvokeDynamic {
                bootstrap_method_attr_index: bootstrap,
                name_and_type_index: name_and_type,
            } => {
                *count += 1;
                if depth > MAX_DYNAMIC_NESTING || *count > MAX_DYNAMIC_CONSTANTS {
                    return Err("its dynamic constants nest too deeply".into());
                }
                let (handle, arguments) = self.bootstrap(*bootstrap)?;
                let Handle::Method(_, bootstrap) = self.handle(handle)? else {
                    return Err(unexpected(handle));
                };
                let (name, descriptor) = self.name_and_type(*name_and_type)?;
                Constant::Dynamic(Box::new(DynamicSite {
                    bootstrap,
                    arguments: (arguments.iter())
                        .map(|&argument| self.nested_constant(argument, depth + 1, count))
                        .collect::<Parsed<_>>()?,
                    name,
                    descriptor,
                    pool_index: index,
                    lambda: OnceLock::new(),
                }))
            }
            _ => return Err(unexpected(index)),
        })
    }

    fn bootstrap(self, position: u16) -> Parsed<(u16, &'a [u16])> {
        let found = self
            .0
            .attributes
            .iter()
            .find_map(|attribute| match attribute {
                Attribute::BootstrapMethods { methods, .. } => methods.get(usize::from(position)),
                _ => None,
            });
        let method = found.ok_or_else(|| format!("bootstrap method {position} is missing"))?;
        Ok((method.bootstrap_method_ref, &method.arguments))
    }

    fn handle(self, index: u16) -> Parsed<Handle> {
        use ReferenceKind::*;
        let found = self.0.constant_pool.try_get_method_handle(index);
        let (kind, &member) = found.map_err(|_| unexpected(index))?;
        Ok(match kind {
            InvokeStatic => Handle::Method(CallKind::Static, self.member(member)?),
            InvokeSpecial => Handle::Method(CallKind::Special, self.member(member)?),
            InvokeVirtual | InvokeInterface => {
                Handle::Method(CallKind::Virtual, self.member(member)?)
            }
            NewInvokeSpecial => Handle::Constructor(self.member(member)?),
            _ => Handle::Field(self.member(member)?),
        })
    }
}

pub fn bad_descriptor() -> String {
    "it uses a malformed descriptor".into()
}

fn unexpected(index: u16) -> String {
    format!("constant pool entry {index} is missing or of the wrong kind")
}
