//! Finds the attributes of a class or a member in its class file. A class of our making has none.

use ristretto_classfile::attributes::{
    Attribute, ExceptionTableEntry, Instruction, LocalVariableTable,
};

use crate::pool::Pool;
use crate::{Class, Field, MethodId, Program};

/// Each attribute, with the pool that it refers to.
pub trait AttributeList<'a>: Iterator<Item = (Pool<'a>, &'a Attribute)> {}

impl<'a, T: Iterator<Item = (Pool<'a>, &'a Attribute)>> AttributeList<'a> for T {}

/// The `Code` attribute.
pub struct Body<'a> {
    pub pool: Pool<'a>,
    pub max_stack: u16,
    pub max_locals: u16,
    pub code: &'a [Instruction],
    pub exception_table: &'a [ExceptionTableEntry],
    attributes: &'a [Attribute],
}

impl<'a> Body<'a> {
    pub fn variables(&self) -> impl Iterator<Item = &'a LocalVariableTable> + use<'a> {
        self.attributes.iter().flat_map(|it| match it {
            Attribute::LocalVariableTable { variables, .. } => variables.as_slice(),
            _ => &[],
        })
    }

    /// For each bytecode, the line that starts there, or 0.
    pub fn line_starts(&self) -> Vec<u16> {
        let mut lines = vec![0; self.code.len()];
        for attribute in self.attributes {
            if let Attribute::LineNumberTable { line_numbers, .. } = attribute {
                for entry in line_numbers {
                    if let Some(line) = lines.get_mut(usize::from(entry.start_pc)) {
                        *line = entry.line_number;
                    }
                }
            }
        }
        lines
    }

    /// The line of each bytecode, or 0.
    pub fn lines(&self) -> Vec<u16> {
        let mut lines = self.line_starts();
        for at in 1..lines.len() {
            if lines[at] == 0 {
                lines[at] = lines[at - 1];
            }
        }
        lines
    }
}

impl Class {
    pub(crate) fn pool(&self) -> Option<Pool<'_>> {
        self.attributes.file.as_ref().map(Pool)
    }

    fn listed<'a>(&'a self, list: impl Fn(Pool<'a>) -> &'a [Attribute]) -> impl AttributeList<'a> {
        let pool = self.pool().into_iter();
        pool.flat_map(move |pool| list(pool).iter().map(move |it| (pool, it)))
    }

    pub(crate) fn own_attributes(&self) -> impl AttributeList<'_> {
        self.listed(|pool| &pool.0.attributes)
    }
}

impl Program {
    pub(crate) fn method_attributes(&self, method: MethodId) -> impl AttributeList<'_> {
        let method = self.method(method);
        (self.class(method.class)).listed(|pool| &pool.0.methods[method.position].attributes)
    }

    pub(crate) fn field_attributes(&self, field: &Field) -> impl AttributeList<'_> + use<'_> {
        let class = self.class(field.class);
        let position = (class.fields.iter().take_while(|&&id| id != field.id)).count();
        class.listed(move |pool| &pool.0.fields[position].attributes)
    }

    pub(crate) fn body(&self, method: MethodId) -> Option<Body<'_>> {
        (self.method_attributes(method)).find_map(|(pool, attribute)| match *attribute {
            Attribute::Code {
                max_stack,
                max_locals,
                ref code,
                ref exception_table,
                ref attributes,
                ..
            } => Some(Body {
                pool,
                max_stack,
                max_locals,
                code,
                exception_table,
                attributes,
            }),
            _ => None,
        })
    }
}
