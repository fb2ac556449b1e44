//! The annotations that source code put on a class or a member, whatever their retention.

use std::collections::BTreeSet;

use itertools::Itertools;
use ristretto_classfile::attributes::{
    AnnotationElement, AnnotationValuePair, Attribute, TargetType,
};

use crate::attributes::AttributeList;
use crate::pool::Pool;
use crate::{Class, Constant, Field, MethodId, Program, Type};

#[derive(Debug)]
pub struct Annotation {
    /// The simple name of its type.
    pub name: String,
    /// The elements that the source gives a number, a string or an enum constant, the last by name.
    elements: Vec<(String, Constant)>,
}

impl Annotation {
    pub fn element(&self, name: &str) -> Option<&Constant> {
        let found = self.elements.iter().find(|it| it.0 == name);
        found.map(|it| &it.1)
    }

    fn read(pool: Pool, type_index: u16, pairs: &[AnnotationValuePair]) -> Option<Self> {
        use AnnotationElement as Element;
        let element = |pair: &AnnotationValuePair| {
            let value = match pair.value {
                Element::Byte { const_value_index }
                | Element::Char { const_value_index }
                | Element::Short { const_value_index }
                | Element::Int { const_value_index }
                | Element::Long { const_value_index }
                | Element::Float { const_value_index }
                | Element::Double { const_value_index }
                | Element::Boolean { const_value_index } => {
                    pool.constant(const_value_index).ok()?
                }
                Element::String {
                    const_value_index: index,
                }
                | Element::Enum {
                    const_name_index: index,
                    ..
                } => Constant::String(pool.text(index).ok()?.encode_utf16().collect()),
                _ => return None,
            };
            Some((pool.text(pair.name_index).ok()?, value))
        };
        let descriptor = pool.text(type_index).ok()?;
        let name = descriptor.strip_prefix('L')?.strip_suffix(';')?;
        Some(Self {
            name: crate::simple_name(name).into(),
            elements: pairs.iter().filter_map(element).collect(),
        })
    }
}

/// The types of the annotations among some attributes, as in `a/b/Outer$Name`.
fn types<'a>(attributes: impl AttributeList<'a>) -> Vec<String> {
    let name = |descriptor: String| Some(descriptor.strip_prefix('L')?.strip_suffix(';')?.into());
    let names = attributes.flat_map(|(pool, attribute)| {
        let all = match attribute {
            Attribute::RuntimeVisibleAnnotations { annotations, .. }
            | Attribute::RuntimeInvisibleAnnotations { annotations, .. } => annotations.as_slice(),
            _ => &[],
        };
        (all.iter()).filter_map(move |it| name(pool.text(it.type_index).ok()?))
    });
    names.collect()
}

/// Each annotation that a running program can read, with all its values.
fn spelled<'a>(attributes: impl AttributeList<'a>) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for (pool, attribute) in attributes {
        match attribute {
            Attribute::RuntimeVisibleAnnotations { annotations, .. } => {
                all.extend(annotations.iter().map(|it| spell(pool, it)));
            }
            Attribute::RuntimeVisibleParameterAnnotations {
                parameter_annotations,
                ..
            } => {
                for (at, parameter) in (1..).zip(parameter_annotations) {
                    let own = parameter.annotations.iter().map(|it| spell(pool, it));
                    all.extend(own.map(|it| format!("{it} on parameter {at}")));
                }
            }
            Attribute::AnnotationDefault { element, .. } => {
                all.insert(format!("default {}", spell_value(pool, element)));
            }
            _ => {}
        }
    }
    all
}

fn spell(pool: Pool, annotation: &ristretto_classfile::attributes::Annotation) -> String {
    let text = |index| pool.text(index).unwrap_or_default();
    let pair = |it: &AnnotationValuePair| {
        format!("{} = {}", text(it.name_index), spell_value(pool, &it.value))
    };
    let name = spell_class(&text(annotation.type_index));
    match annotation.elements.iter().map(pair).sorted().join(", ") {
        pairs if pairs.is_empty() => format!("@{name}"),
        pairs => format!("@{name}({pairs})"),
    }
}

fn spell_class(descriptor: &str) -> String {
    crate::simple_name(descriptor.trim_end_matches(';')).into()
}

fn spell_value(pool: Pool, value: &AnnotationElement) -> String {
    use AnnotationElement::*;
    let text = |index: &u16| pool.text(*index).unwrap_or_default();
    let number = |index: &u16| match pool.constant(*index) {
        Ok(Constant::Number(_, bits)) => bits,
        _ => 0,
    };
    match value {
        Boolean { const_value_index } => (number(const_value_index) != 0).to_string(),
        Byte { const_value_index }
        | Char { const_value_index }
        | Short { const_value_index }
        | Int { const_value_index }
        | Long { const_value_index } => number(const_value_index).cast_signed().to_string(),
        Float { const_value_index } => f32::from_bits(number(const_value_index) as u32).to_string(),
        Double { const_value_index } => f64::from_bits(number(const_value_index)).to_string(),
        String { const_value_index } => format!("{:?}", text(const_value_index)),
        Enum {
            const_name_index, ..
        } => text(const_name_index),
        Class { class_info_index } => spell_class(&text(class_info_index)) + ".class",
        Annotation { annotation } => spell(pool, annotation),
        Array { values } => {
            let mut all = values.iter().map(|it| spell_value(pool, it));
            format!("{{{}}}", all.join(", "))
        }
    }
}

impl Class {
    pub fn annotation_types(&self) -> Vec<String> {
        types(self.own_attributes())
    }

    /// Those that a running program can read, about as source has them.
    pub fn spelled_annotations(&self) -> BTreeSet<String> {
        spelled(self.own_attributes())
    }
}

impl Program {
    pub fn spelled_method_annotations(&self, method: MethodId) -> BTreeSet<String> {
        spelled(self.method_attributes(method))
    }

    pub fn spelled_field_annotations(&self, field: &Field) -> BTreeSet<String> {
        spelled(self.field_attributes(field))
    }

    pub fn method_annotation_types(&self, method: MethodId) -> Vec<String> {
        types(self.method_attributes(method))
    }

    pub fn field_annotation_types(&self, field: &Field) -> Vec<String> {
        types(self.field_attributes(field))
    }

    /// Whether a type parameter of the method has an annotation whose class is missing. Where a JVM
    /// skips any other such annotation, it reports these as `null`.
    pub fn lacks_type_parameter_annotation(&self, method: MethodId) -> bool {
        self.method_attributes(method).any(|(pool, attribute)| {
            let Attribute::RuntimeVisibleTypeAnnotations {
                type_annotations, ..
            } = attribute
            else {
                return false;
            };
            (type_annotations.iter())
                .filter(|it| matches!(it.target_type, TargetType::TypeParameter { .. }))
                .filter_map(|it| Type::parse(&pool.text(it.type_index).ok()?))
                .any(|it| self.load_type(&it).is_err())
        })
    }

    pub fn has_annotation(&self, method: MethodId, name: &str) -> bool {
        self.method_attributes(method)
            .any(|(pool, attribute)| match attribute {
                Attribute::RuntimeVisibleAnnotations { annotations, .. } => (annotations.iter())
                    .filter_map(|it| Annotation::read(pool, it.type_index, &[]))
                    .any(|it| it.name == name),
                _ => false,
            })
    }

    /// The annotations of parameters and of their types, each with the parameter's position.
    pub fn parameter_annotations(&self, method: MethodId) -> Vec<(usize, Annotation)> {
        let declared = self.method(method);
        let count = declared.arguments.len() - usize::from(!declared.flags.is_static());
        let mut found = Vec::new();
        for (pool, attribute) in self.method_attributes(method) {
            match attribute {
                Attribute::RuntimeVisibleParameterAnnotations {
                    parameter_annotations: parameters,
                    ..
                }
                | Attribute::RuntimeInvisibleParameterAnnotations {
                    parameter_annotations: parameters,
                    ..
                } => {
                    // The parameters that the compiler added have no entry.
                    for (at, of) in (count.saturating_sub(parameters.len())..).zip(parameters) {
                        let read = (of.annotations.iter())
                            .filter_map(|it| Annotation::read(pool, it.type_index, &it.elements));
                        found.extend(read.map(|it| (at, it)));
                    }
                }
                Attribute::RuntimeVisibleTypeAnnotations {
                    type_annotations, ..
                }
                | Attribute::RuntimeInvisibleTypeAnnotations {
                    type_annotations, ..
                } => found.extend(type_annotations.iter().filter_map(|it| {
                    const INTO_NESTED_TYPE: u8 = 1;
                    let TargetType::FormalParameter {
                        formal_parameter_index: index,
                        ..
                    } = it.target_type
                    else {
                        return None;
                    };
                    // Any other step leads to an element type or a type argument.
                    let mut steps = it.type_path.iter();
                    (steps.all(|step| step.type_path_kind == INTO_NESTED_TYPE)).then_some(())?;
                    let at = self.added_parameters(method) + usize::from(index);
                    Some((at, Annotation::read(pool, it.type_index, &it.elements)?))
                })),
                _ => {}
            }
        }
        found.retain(|(at, _)| *at < count);
        found
    }

    /// How many parameters the compiler put before those of the source.
    fn added_parameters(&self, method: MethodId) -> usize {
        let method = self.method(method);
        let class = self.class(method.class);
        let is_inner = class.outer_name().is_some() && !class.source_flags().is_static();
        match method.is_constructor() {
            true if class.flags.is_enum() => 2,
            true => is_inner.into(),
            false => 0,
        }
    }
}
