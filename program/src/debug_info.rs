//! What a class file remembers of its source.

use std::io::Cursor;
use std::ops::RangeInclusive;

use ristretto_classfile::attributes::Attribute;

use crate::{Class, Kind, MethodId, Program, Reg};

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
        self.own_attributes().find_map(|(_, it)| match it {
            Attribute::SourceDebugExtension {
                debug_extension, ..
            } => Some(debug_extension.as_str()),
            _ => None,
        })
    }

    pub fn is_from_scala(&self) -> bool {
        self.own_attributes().any(|(pool, it)| {
            matches!(it, Attribute::Unknown { name_index, .. }
                if matches!(pool.text(*name_index).as_deref(), Ok("Scala" | "ScalaSig")))
        })
    }

    /// As in `Account.java`.
    pub fn source_file(&self) -> Option<String> {
        self.own_attributes().find_map(|(pool, it)| match it {
            Attribute::SourceFile {
                source_file_index, ..
            } => pool.text(*source_file_index).ok(),
            _ => None,
        })
    }
}

impl Program {
    /// The name of each parameter, where the class file has it.
    pub fn parameter_names(&self, method: MethodId) -> Vec<Option<String>> {
        let declared = self.method(method);
        let receivers = usize::from(!declared.flags.is_static());
        let mut names = vec![None; declared.arguments.len() - receivers];
        for (pool, attribute) in self.method_attributes(method) {
            if let Attribute::MethodParameters { parameters, .. } = attribute {
                for (name, parameter) in names.iter_mut().zip(parameters) {
                    *name = pool.text(parameter.name_index).ok().or(name.take());
                }
            }
        }
        let Some(body) = self.body(method) else {
            return names;
        };
        for variable in body.variables().filter(|it| it.start_pc == 0) {
            let mut slots = Kind::registers(&declared.arguments).skip(receivers);
            if let Some(at) = slots.position(|(slot, _)| slot == variable.index) {
                names[at] = body.pool.text(variable.name_index).ok();
            }
        }
        names
    }

    /// `None` or empty, unless the class was compiled with debug information.
    pub fn locals(&self, method: MethodId) -> Option<Vec<Local>> {
        let body = self.body(method)?;
        // The parser counts instructions in the table of lines, but bytes in that of variables.
        let (mut bytes, mut lines) = (Cursor::new(Vec::new()), Vec::new());
        for (instruction, line) in body.code.iter().zip(body.lines()) {
            lines.push((bytes.position(), line));
            instruction.to_bytes(&mut bytes).ok()?;
        }
        let locals = body.variables().filter_map(|variable| {
            let start = u64::from(variable.start_pc);
            let scope = start..start + u64::from(variable.length);
            let lines = lines.iter().filter(|(offset, _)| scope.contains(offset));
            let lines = lines.map(|(_, line)| *line);
            Some(Local {
                register: variable.index,
                name: body.pool.text(variable.name_index).ok()?,
                descriptor: body.pool.text(variable.descriptor_index).ok()?,
                lines: lines.clone().min()?..=lines.max()?,
            })
        });
        Some(locals.collect())
    }
}
