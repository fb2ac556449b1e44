//! What only reflection asks of a class file.

use std::sync::PoisonError;

use ristretto_classfile::attributes::Attribute;

use crate::attributes::AttributeList;
use crate::modules::{DESCRIPTOR, JavaModule};
use crate::{Class, ClassId, Constant, Field, Method, Program};

/// The body of an attribute, as in the class file.
type Raw = Option<Vec<u8>>;

/// An attribute starts with its name and its length.
const ATTRIBUTE_HEADER: usize = 6;

fn raw<'a>(mut attributes: impl AttributeList<'a>, is_wanted: fn(&Attribute) -> bool) -> Raw {
    let (mut bytes, (_, found)) = (Vec::new(), attributes.find(|it| is_wanted(it.1))?);
    found.to_bytes(&mut bytes).ok()?;
    Some(bytes.get(ATTRIBUTE_HEADER..)?.to_vec())
}

fn annotations<'a>(attributes: impl AttributeList<'a>) -> Raw {
    raw(attributes, |it| {
        matches!(it, Attribute::RuntimeVisibleAnnotations { .. })
    })
}

impl Class {
    /// The name and descriptor of the method around a local or anonymous class.
    pub fn enclosing_method(&self) -> Option<(String, String)> {
        self.own_attributes().find_map(|(pool, it)| match it {
            Attribute::EnclosingMethod { method_index, .. } => {
                pool.name_and_type(*method_index).ok()
            }
            _ => None,
        })
    }

    /// The names of the components, if this is a record.
    pub fn record_components(&self) -> Option<Vec<String>> {
        self.own_attributes().find_map(|(pool, it)| match it {
            Attribute::Record { records, .. } => records
                .iter()
                .map(|it| pool.text(it.name_index).ok())
                .collect(),
            _ => None,
        })
    }

    pub fn component_annotations(&self, name: &str) -> Raw {
        self.own_attributes().find_map(|(pool, it)| match it {
            Attribute::Record { records, .. } => {
                let is_named = |index| pool.text(index).is_ok_and(|it| it == name);
                let component = records.iter().find(|it| is_named(it.name_index))?;
                annotations(component.attributes.iter().map(|it| (pool, it)))
            }
            _ => None,
        })
    }

    pub fn annotations(&self) -> Raw {
        annotations(self.own_attributes())
    }

    /// A number or a text of the constant pool, which raw annotations refer to.
    pub fn pool_entry(&self, index: u16) -> Option<Constant> {
        let pool = self.pool()?;
        match pool.text(index) {
            Ok(text) => Some(Constant::String(text.encode_utf16().collect())),
            Err(_) => pool.constant(index).ok(),
        }
    }
}

impl Program {
    /// The classes that the JDK's modules and the class path offer for a service.
    pub fn service_providers(&self, service: ClassId) -> Vec<String> {
        let mut known = self.services.lock().unwrap_or_else(PoisonError::into_inner);
        let providers = known.entry(service);
        providers
            .or_insert_with(|| self.find_providers(service))
            .clone()
    }

    fn find_providers(&self, service: ClassId) -> Vec<String> {
        let service = self.class(service);
        let mut providers = indexmap::IndexSet::new();
        let name = service.name.as_bytes();
        let infos = (!service.is_on_class_path()).then(|| self.jdk.in_each_module(DESCRIPTOR));
        for info in infos.into_iter().flatten() {
            let mentions = info.windows(name.len()).any(|it| it == name);
            let module = mentions.then(|| JavaModule::parse(&info)).flatten();
            let offers = module.into_iter().flat_map(|it| it.provides);
            providers.extend(offers.filter(|it| it.0 == service.name).flat_map(|it| it.1));
        }
        let file = format!("META-INF/services/{}", service.java_name());
        let files = (0..self.classpath.len()).filter_map(|it| self.classpath.read_from(it, &file));
        for listed in files.flatten() {
            let listed = String::from_utf8_lossy(&listed);
            let names =
                (listed.lines()).filter_map(|it| it.split('#').next()?.split_whitespace().next());
            providers.extend(names.map(|name| name.replace('.', "/")));
        }
        let declared = self.visibility.providers.get(&service.name);
        providers.extend(declared.into_iter().flatten().cloned());
        providers.into_iter().collect()
    }

    pub fn nest_host(&self, class: ClassId) -> ClassId {
        let mut attributes = self.class(class).own_attributes();
        let host = attributes.find_map(|(pool, it)| match it {
            Attribute::NestHost {
                host_class_index, ..
            } => pool.class_name(*host_class_index).ok(),
            _ => None,
        });
        host.and_then(|host| self.load(&host).ok()).unwrap_or(class)
    }

    pub fn field_annotations(&self, field: &Field) -> Raw {
        annotations(self.field_attributes(field))
    }

    /// Those of the method, those of its parameters, and its default as an annotation's element.
    pub fn method_annotations(&self, method: &Method) -> [Raw; 3] {
        let attributes = || self.method_attributes(method.id);
        [
            annotations(attributes()),
            raw(attributes(), |it| {
                matches!(it, Attribute::RuntimeVisibleParameterAnnotations { .. })
            }),
            raw(attributes(), |it| {
                matches!(it, Attribute::AnnotationDefault { .. })
            }),
        ]
    }
}
