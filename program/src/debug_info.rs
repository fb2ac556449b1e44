//! What a class file remembers of its source.

use std::io::Cursor;
use std::ops::RangeInclusive;

use ristretto_classfile::attributes::{Attribute, Instruction};

use crate::parse::method_attributes;
use crate::pool::Pool;
use crate::{Class, MethodId, Program, Reg};

/// A parameter or local variable.
pub struct Local {
    pub register: Reg,
    pub name: String,
    pub descriptor: String,
    /// The lines in which it is in scope.
    pub lines: RangeInclusive<u16>,
}

impl Class {
    /// Where the lines of inlined code came from, in the format of JSR 45.
    pub fn source_map(&self) -> Option<&str> {
        let file = self.attributes.file.as_ref()?;
        file.attributes.iter().find_map(|it| match it {
            Attribute::SourceDebugExtension {
                debug_extension, ..
            } => Some(debug_extension.as_str()),
            _ => None,
        })
    }

    pub fn is_from_scala(&self) -> bool {
        self.attributes.file.as_ref().is_some_and(|file| {
            file.attributes.iter().any(|it| {
                matches!(it, Attribute::Unknown { name_index, .. }
                    if matches!(Pool(file).text(*name_index).as_deref(), Ok("Scala" | "ScalaSig")))
            })
        })
    }

    /// As in `Account.java`.
    pub fn source_file(&self) -> Option<String> {
        let file = self.attributes.file.as_ref()?;
        file.attributes.iter().find_map(|it| match it {
            Attribute::SourceFile {
                source_file_index, ..
            } => Pool(file).text(*source_file_index).ok(),
            _ => None,
        })
    }
}

impl Program {
    /// `None` or empty, unless the class was compiled with debug information.
    pub fn locals(&self, method: MethodId) -> Option<Vec<Local>> {
        let method = self.method(method);
        let (pool, attributes) = method_attributes(self.class(method.class), method)?;
        let (code, attributes) = attributes.iter().find_map(|it| match it {
            Attribute::Code {
                code, attributes, ..
            } => Some((code, attributes)),
            _ => None,
        })?;
        let lines = lines_by_offset(code, attributes)?;
        let variables = attributes.iter().flat_map(|it| match it {
            Attribute::LocalVariableTable { variables, .. } => variables.as_slice(),
            _ => &[],
        });
        let locals = variables.filter_map(|variable| {
            let start = u64::from(variable.start_pc);
            let scope = start..start + u64::from(variable.length);
            let lines = lines.iter().filter(|(offset, _)| scope.contains(offset));
            let lines = lines.map(|(_, line)| *line);
            Some(Local {
                register: variable.index,
                name: pool.text(variable.name_index).ok()?,
                descriptor: pool.text(variable.descriptor_index).ok()?,
                lines: lines.clone().min()?..=lines.max()?,
            })
        });
        Some(locals.collect())
    }
}

/// The parser counts instructions in the table of lines, but bytes in that of variables.
fn lines_by_offset(code: &[Instruction], attributes: &[Attribute]) -> Option<Vec<(u64, u16)>> {
    let mut starts = vec![None; code.len()];
    for attribute in attributes {
        if let Attribute::LineNumberTable { line_numbers, .. } = attribute {
            for entry in line_numbers {
                *starts.get_mut(usize::from(entry.start_pc))? = Some(entry.line_number);
            }
        }
    }
    let (mut bytes, mut line) = (Cursor::new(Vec::new()), 0);
    let place = |(instruction, start): (&Instruction, Option<u16>)| {
        let offset = bytes.position();
        instruction.to_bytes(&mut bytes).ok()?;
        line = start.unwrap_or(line);
        Some((offset, line))
    };
    code.iter().zip(starts).map(place).collect()
}
