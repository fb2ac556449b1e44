//! Parses a class file, and answers what only its attributes know.

use std::iter::chain;

use ristretto_classfile::ClassFile;
use ristretto_classfile::attributes::Attribute;

use crate::class::Attributes;
use crate::layout::{self, OpenHandlers};
use crate::pool::{Parsed, Pool};
use crate::synthetic::FieldDraft;
use crate::{
    ClassDraft, Field, Flags, Kind, MethodDraft, MethodId, Nesting, Origin, Program, Shape,
};

const NEWEST_CLASS_FILE: u16 = 69;
/// Class-file version minus Java release.
const VERSION_OFFSET: u16 = 44;

/// The minor version of a class that uses preview features.
const PREVIEW: [u8; 2] = [0xFF; 2];

/// A class whose supertypes are not loaded yet.
pub struct ParsedClass {
    pub draft: ClassDraft,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
}

pub fn class(expected_name: &str, bytes: &[u8], origin: Origin) -> Parsed<ParsedClass> {
    if let [0xCA, 0xFE, 0xBA, 0xBE, minor_high, minor_low, high, low, ..] = *bytes {
        let version = u16::from_be_bytes([high, low]);
        if version > NEWEST_CLASS_FILE {
            return Err(format!(
                "it is compiled for Java {}, and the newest that suitesmith reads is Java {}",
                version - VERSION_OFFSET,
                NEWEST_CLASS_FILE - VERSION_OFFSET
            ));
        } else if [minor_high, minor_low] == PREVIEW && origin != Origin::Jdk {
            return Err("it is compiled with --enable-preview, which is not supported".into());
        }
    }
    let damaged = |cause: String| format!("it is damaged or not a class file ({cause})");
    let open_handlers = layout::check(bytes).map_err(damaged)?;
    let mut file = ClassFile::from_bytes(bytes).map_err(|error| damaged(error.to_string()))?;
    restore_handler_ends(&mut file, open_handlers);
    let pool = Pool(&file);
    let name = pool.class_name(file.this_class)?;
    if name != expected_name {
        return Err(format!("it holds class {}", name.replace('/', ".")));
    }
    let superclass = match file.super_class {
        0 if name == crate::OBJECT => None,
        index => Some(pool.class_name(index)?),
    };
    let interfaces: Vec<_> = class_names(pool, &file.interfaces)?;
    if chain(&superclass, &interfaces).any(|name| name.starts_with('[')) {
        return Err("it extends an array".into());
    }
    let mut draft = ClassDraft {
        flags: Flags(file.access_flags.bits()),
        origin,
        shape: Shape::Instance,
        superclass: None,
        interfaces: Vec::new(),
        fields: (file.fields.iter().map(|raw| field(pool, raw))).collect::<Parsed<_>>()?,
        methods: (file.methods.iter().map(|raw| method(pool, raw))).collect::<Parsed<_>>()?,
        attributes: attributes(pool, &name)?,
        name,
    };
    draft.attributes.file = Some(file);
    Ok(ParsedClass {
        draft,
        superclass,
        interfaces,
    })
}

fn class_names(pool: Pool, indices: &[u16]) -> Parsed<Vec<String>> {
    indices
        .iter()
        .map(|&index| pool.class_name(index))
        .collect()
}

fn signature(pool: Pool, attributes: &[Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| match attribute {
        Attribute::Signature {
            signature_index, ..
        } => pool.text(*signature_index).ok(),
        _ => None,
    })
}

/// Old compilers mark synthetic members with an attribute instead of a flag.
fn member_flags(bits: u16, attributes: &[Attribute]) -> Flags {
    let marked = attributes
        .iter()
        .any(|found| matches!(found, Attribute::Synthetic { .. }));
    Flags(bits | if marked { Flags::SYNTHETIC } else { 0 })
}

fn field(pool: Pool, field: &ristretto_classfile::Field) -> Parsed<FieldDraft> {
    let descriptor = pool.text(field.descriptor_index)?;
    Kind::of_field(&descriptor).ok_or_else(|| format!("`{descriptor}` is not a field type"))?;
    let constant = field
        .attributes
        .iter()
        .find_map(|attribute| match attribute {
            Attribute::ConstantValue {
                constant_value_index,
                ..
            } => Some(pool.constant(*constant_value_index)),
            _ => None,
        });
    Ok(FieldDraft {
        name: pool.text(field.name_index)?,
        descriptor,
        flags: member_flags(field.access_flags.bits(), &field.attributes),
        constant: constant.transpose()?,
        signature: signature(pool, &field.attributes),
    })
}

fn method(pool: Pool, method: &ristretto_classfile::Method) -> Parsed<MethodDraft> {
    let descriptor = pool.text(method.descriptor_index)?;
    Kind::of_method(&descriptor).ok_or_else(|| format!("`{descriptor}` is not a method type"))?;
    let name = pool.text(method.name_index)?;
    // Old class files need not say that an initialiser is static.
    let implied = if name == "<clinit>" { Flags::STATIC } else { 0 };
    Ok(MethodDraft {
        name,
        descriptor,
        flags: member_flags(method.access_flags.bits() | implied, &method.attributes),
        signature: signature(pool, &method.attributes),
        code: None,
    })
}

fn attributes(pool: Pool, name: &str) -> Parsed<Attributes> {
    let mut found = Attributes {
        release: pool.0.version.major().saturating_sub(VERSION_OFFSET),
        signature: signature(pool, &pool.0.attributes),
        ..Attributes::default()
    };
    for attribute in &pool.0.attributes {
        match attribute {
            Attribute::InnerClasses { classes, .. } => {
                for inner in classes {
                    let inner_name = pool.class_name(inner.class_info_index)?;
                    if inner_name != name {
                        found.inner_classes.push(inner_name);
                        continue;
                    }
                    let outer = pool.class_name(inner.outer_class_info_index).ok();
                    found.nesting = Some(Nesting {
                        // A shorter name keeps the chain of outer classes finite.
                        outer: outer.filter(|outer| outer.len() < name.len()),
                        simple_name: pool.text(inner.name_index).ok().filter(|it| !it.is_empty()),
                        flags: Flags(inner.access_flags.bits()),
                    });
                }
            }
            Attribute::EnclosingMethod { class_index, .. } => {
                found.enclosing = Some(pool.class_name(*class_index)?);
            }
            Attribute::PermittedSubclasses { class_indexes, .. } => {
                found.permitted_subclasses = class_names(pool, class_indexes)?;
            }
            _ => {}
        }
    }
    Ok(found)
}

/// The parser drops the last instruction from a handler's range that reaches the end of the code.
fn restore_handler_ends(file: &mut ClassFile, open: OpenHandlers) {
    for (method, handler) in open {
        let method = file.methods.get_mut(method);
        for attribute in method.into_iter().flat_map(|it| &mut it.attributes) {
            if let Attribute::Code {
                code,
                exception_table,
                ..
            } = attribute
                && let Some(entry) = exception_table.get_mut(handler)
            {
                entry.range_pc.end = code.len() as u16;
            }
        }
    }
}

impl Program {
    /// The classes in a method's `throws` clause.
    pub fn declared_exceptions(&self, method: MethodId) -> Vec<String> {
        let declared = (self.method_attributes(method)).find_map(|(pool, it)| match it {
            Attribute::Exceptions {
                exception_indexes, ..
            } => class_names(pool, exception_indexes).ok(),
            _ => None,
        });
        declared.unwrap_or_default()
    }

    pub fn can_be_interrupted(&self, method: MethodId) -> bool {
        (self.declared_exceptions(method).iter()).any(|it| it == "java/lang/InterruptedException")
    }

    pub fn is_deprecated_class(&self, class: crate::ClassId) -> bool {
        (self.class(class).own_attributes()).any(|it| matches!(it.1, Attribute::Deprecated { .. }))
    }

    pub fn is_deprecated_field(&self, field: &Field) -> bool {
        (self.field_attributes(field)).any(|it| matches!(it.1, Attribute::Deprecated { .. }))
    }

    pub fn is_deprecated(&self, method: MethodId) -> bool {
        (self.method_attributes(method)).any(|it| matches!(it.1, Attribute::Deprecated { .. }))
    }
}
