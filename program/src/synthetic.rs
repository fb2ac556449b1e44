//! Turns a class that was parsed, or that we made up, into a loaded one.

use std::hash::{BuildHasher, Hash};
use std::iter::chain;
use std::sync::{OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::class::Attributes;
use crate::{
    Class, ClassId, Code, Constant, Field, FieldId, Flags, Kind, Method, MethodId, Origin, Program,
    Shape, Type,
};

pub struct ClassDraft {
    pub name: String,
    pub flags: Flags,
    pub origin: Origin,
    pub shape: Shape,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    pub fields: Vec<FieldDraft>,
    pub methods: Vec<MethodDraft>,
    pub attributes: Attributes,
}

pub struct FieldDraft {
    pub name: String,
    pub descriptor: String,
    pub flags: Flags,
    pub constant: Option<Constant>,
    pub signature: Option<String>,
}

pub struct MethodDraft {
    pub name: String,
    pub descriptor: String,
    pub flags: Flags,
    pub signature: Option<String>,
    /// `None` leaves the body to the class file, or to a native.
    pub code: Option<Code>,
}

/// It follows the name of the type that a stub extends.
pub const STUB_SUFFIX: &str = "$$Stub";

impl Class {
    pub fn is_stub(&self) -> bool {
        self.origin == Origin::Synthetic && self.name.contains(STUB_SUFFIX)
    }
}

impl ClassDraft {
    pub(super) fn builtin(
        name: String,
        shape: Shape,
        superclass: Option<ClassId>,
        interfaces: Vec<ClassId>,
    ) -> Self {
        Self {
            name,
            flags: Flags(Flags::PUBLIC | Flags::FINAL | Flags::ABSTRACT),
            origin: Origin::Synthetic,
            shape,
            superclass,
            interfaces,
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Attributes::default(),
        }
    }

    /// An empty class of our own making.
    pub fn new(name: String, superclass: ClassId, interfaces: Vec<ClassId>) -> Self {
        Self {
            flags: Flags(Flags::FINAL | Flags::SYNTHETIC),
            ..Self::builtin(name, Shape::Instance, Some(superclass), interfaces)
        }
    }

    /// Lets reflection see the type arguments of the superclass.
    pub fn set_generic_superclass(&mut self, superclass: &Type) {
        self.attributes.signature = Some(superclass.signature());
    }

    pub fn add_field(&mut self, name: String, descriptor: String) {
        self.fields.push(FieldDraft {
            name,
            descriptor,
            flags: Flags(Flags::PRIVATE),
            constant: None,
            signature: None,
        });
    }
}

impl MethodDraft {
    /// A public method, which is native if it has no code.
    pub fn new(name: &str, descriptor: &str, code: Option<Code>) -> Self {
        Self {
            name: name.into(),
            descriptor: descriptor.into(),
            flags: Flags(Flags::PUBLIC | if code.is_none() { Flags::NATIVE } else { 0 }),
            signature: None,
            code,
        }
    }
}

impl Program {
    /// Returns the class known as `key`, and defines it first if need be. `draft` must not load
    /// classes.
    pub fn define_once(&self, key: &str, draft: impl FnOnce() -> ClassDraft) -> ClassId {
        if let Some(Ok(id)) = self.known(key) {
            return id;
        }
        // The lock also keeps other threads from taking the ids that `define` counts on.
        let mut by_name = self.by_name.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(Ok(id)) = by_name.get(key) {
            return *id;
        }
        let id = self.define(draft());
        by_name.insert(key.into(), Ok(id));
        id
    }

    fn define(&self, draft: ClassDraft) -> ClassId {
        let id = ClassId(self.classes.count() as u32);
        let inherited = draft.superclass.map(|it| self.class(it).layout.clone());
        let mut layout = inherited.unwrap_or_default();
        let mut static_count = 0;
        let mut fields = Vec::new();
        for field in draft.fields {
            let field_id = FieldId(self.fields.count() as u32);
            let offset = if field.flags.is_static() {
                static_count += 1;
                static_count
            } else {
                layout.push(field_id);
                layout.len() as u32
            };
            fields.push(field_id);
            self.fields.push(Field {
                id: field_id,
                class: id,
                name: field.name,
                descriptor: field.descriptor,
                flags: field.flags,
                offset,
                constant: field.constant,
                signature: field.signature,
            });
        }
        let methods = (draft.methods.into_iter().enumerate())
            .map(|(position, method)| self.define_method(id, &draft.name, position, method))
            .collect();
        let direct = draft.superclass.iter().chain(&draft.interfaces);
        let above = direct.flat_map(|&it| &self.class(it).supertypes).copied();
        self.classes.push(Class {
            id,
            fingerprint: fingerprint(&draft.name),
            supertypes: chain([id], above.unique()).collect(),
            name: draft.name,
            flags: draft.flags,
            origin: draft.origin,
            shape: draft.shape,
            superclass: draft.superclass,
            interfaces: draft.interfaces,
            fields,
            methods,
            layout,
            static_count,
            attributes: draft.attributes,
            array: OnceLock::new(),
        });
        id
    }

    fn define_method(
        &self,
        class: ClassId,
        class_name: &str,
        position: usize,
        draft: MethodDraft,
    ) -> MethodId {
        let id = MethodId(self.methods.count() as u32);
        let (mut arguments, result) = Kind::of_method(&draft.descriptor).unwrap_or_default();
        if !draft.flags.is_static() {
            arguments.insert(0, Kind::Reference);
        }
        self.methods.push(Method {
            id,
            class,
            fingerprint: fingerprint((class_name, &draft.name, &draft.descriptor)),
            name: draft.name,
            descriptor: draft.descriptor,
            flags: draft.flags,
            arguments,
            result,
            position,
            argument_classes: OnceLock::new(),
            signature: draft.signature,
            code: (draft.code).map_or_else(OnceLock::new, |code| Ok(Some(code)).into()),
        });
        id
    }
}

fn fingerprint(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
