//! Loaded classes, fields and methods.

use std::sync::OnceLock;

use ristretto_classfile::ClassFile;
use solver::Primitive;

use crate::types::{self, ClassSignature, MethodSignature, Type};
use crate::{ClassId, Code, Constant, FieldId, Kind, LinkError, MethodId};

/// The access flags of a class, field or method, as in the class file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

macro_rules! flags {
    ($($test:ident $name:ident = $bit:literal,)*) => {
        impl Flags {
            $(
                pub const $name: u16 = $bit;
                #[inline]
                pub fn $test(self) -> bool {
                    self.0 & Self::$name != 0
                }
            )*
        }
    };
}

flags! {
    is_public PUBLIC = 0x1,
    is_private PRIVATE = 0x2,
    is_protected PROTECTED = 0x4,
    is_static STATIC = 0x8,
    is_final FINAL = 0x10,
    is_synchronized SYNCHRONIZED = 0x20,
    is_volatile VOLATILE = 0x40,
    is_bridge BRIDGE = 0x40,
    is_transient TRANSIENT = 0x80,
    is_varargs VARARGS = 0x80,
    is_native NATIVE = 0x100,
    is_interface INTERFACE = 0x200,
    is_abstract ABSTRACT = 0x400,
    is_synthetic SYNTHETIC = 0x1000,
    is_enum ENUM = 0x4000,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Jdk,
    /// With the position of its entry.
    ClassPath(usize),
    /// An existing test, or what runs one.
    Test,
    /// Made by us: arrays, primitives, lambdas and stubs.
    Synthetic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Instance,
    Array(ClassId),
    /// `None` is `void`.
    Primitive(Option<Primitive>),
}

/// What the source said about a class that is declared inside another.
#[derive(Clone, Debug)]
pub struct Nesting {
    /// `None` for local and anonymous classes.
    pub outer: Option<String>,
    /// `None` for anonymous classes.
    pub simple_name: Option<String>,
    pub flags: Flags,
}

/// What only a class file tells.
#[derive(Default)]
pub struct Attributes {
    /// The Java release that the class was compiled for.
    pub release: u16,
    pub nesting: Option<Nesting>,
    /// The class around a local or anonymous class.
    pub enclosing: Option<String>,
    /// Every nested class that this one declares or mentions.
    pub inner_classes: Vec<String>,
    pub permitted_subclasses: Vec<String>,
    pub signature: Option<String>,
    pub(super) file: Option<ClassFile<'static>>,
}

pub struct Class {
    pub id: ClassId,
    /// As in `a/b/Outer$Inner`, `[I` or `int`.
    pub name: String,
    /// A hash of the name. Unlike the id, it is the same in every run.
    pub fingerprint: u64,
    pub flags: Flags,
    pub origin: Origin,
    pub shape: Shape,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// The class itself, its superclasses from the nearest up, then all its interfaces.
    pub supertypes: Vec<ClassId>,
    pub fields: Vec<FieldId>,
    pub methods: Vec<MethodId>,
    /// Every instance field, inherited ones first, in the order of their slots.
    pub layout: Vec<FieldId>,
    pub static_count: u32,
    pub attributes: Attributes,
    pub(super) array: OnceLock<ClassId>,
}

impl Class {
    /// The binary name, as in `a.b.Outer$Inner`.
    pub fn java_name(&self) -> String {
        self.name.replace('/', ".")
    }

    /// As in `a/b`, and empty for the default package.
    pub fn package(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |it| it.0)
    }

    pub fn simple_name(&self) -> &str {
        let declared = self.nesting().and_then(|it| it.simple_name.as_deref());
        declared.unwrap_or_else(|| self.name.rsplit_once('/').map_or(&self.name, |it| it.1))
    }

    fn nesting(&self) -> Option<&Nesting> {
        self.attributes.nesting.as_ref()
    }

    /// The class that a member class is declared in.
    pub(super) fn outer_name(&self) -> Option<&str> {
        self.nesting()?.outer.as_deref()
    }

    /// The modifiers in the source, which for a nested class differ from those in its header.
    pub fn source_flags(&self) -> Flags {
        self.nesting().map_or(self.flags, |nesting| nesting.flags)
    }

    #[inline]
    pub fn is_on_class_path(&self) -> bool {
        matches!(self.origin, Origin::ClassPath(_) | Origin::Test)
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Instance => format!("L{};", self.name),
            Shape::Array(_) => self.name.clone(),
            Shape::Primitive(primitive) => primitive.map_or('V', types::letter).into(),
        }
    }

    pub fn signature(&self) -> Option<ClassSignature> {
        ClassSignature::parse(self.attributes.signature.as_ref()?)
    }
}

pub struct Field {
    pub id: FieldId,
    pub class: ClassId,
    pub name: String,
    pub descriptor: String,
    pub flags: Flags,
    /// Its slot, counted from the header of the object or of the class's statics.
    pub offset: u32,
    pub constant: Option<Constant>,
    pub signature: Option<String>,
}

impl Field {
    #[inline]
    pub fn is_reference(&self) -> bool {
        self.descriptor.starts_with(['L', '['])
    }

    pub fn erased_type(&self) -> Type {
        Type::parse(&self.descriptor).unwrap_or_else(Type::object)
    }

    pub fn generic_type(&self) -> Type {
        let generic = self.signature.as_deref().and_then(Type::parse);
        let erased = self.erased_type();
        (generic.filter(|it| erases_to(it, &erased))).unwrap_or(erased)
    }
}

pub struct Method {
    pub id: MethodId,
    pub class: ClassId,
    pub name: String,
    pub descriptor: String,
    pub flags: Flags,
    /// A hash of class, name and descriptor. Unlike the id, it is the same in every run.
    pub fingerprint: u64,
    /// The receiver, if there is one, and the parameters.
    pub arguments: Vec<Kind>,
    pub result: Option<Kind>,
    /// Its position among the methods of its class.
    pub position: usize,
    pub signature: Option<String>,
    pub(super) code: OnceLock<Result<Option<Code>, LinkError>>,
    pub(super) argument_classes: OnceLock<Vec<(usize, Option<ClassId>)>>,
}

impl Method {
    #[inline]
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    /// Whether it is called on an object that exists already.
    pub fn takes_receiver(&self) -> bool {
        !self.flags.is_static() && !self.is_constructor()
    }

    pub fn erased(&self) -> MethodSignature {
        MethodSignature::parse(&self.descriptor).unwrap_or_default()
    }

    /// The generic signature. For constructors it may lack parameters that the compiler added.
    pub fn generic(&self) -> MethodSignature {
        let generic = self.signature.as_deref().and_then(MethodSignature::parse);
        let erased = self.erased();
        let agrees = |generic: &MethodSignature| {
            let mut parameters = erased.parameters.iter();
            (self.is_constructor() || generic.parameters.len() == parameters.len())
                && (generic.parameters.iter()).all(|it| parameters.any(|to| erases_to(it, to)))
                && match (&generic.result, &erased.result) {
                    (Some(generic), Some(erased)) => erases_to(generic, erased),
                    (generic, erased) => generic == erased,
                }
        };
        generic.filter(agrees).unwrap_or(erased)
    }

    /// The parameter part of the descriptor, which is what tells overloads apart.
    pub fn parameter_descriptor(&self) -> &str {
        self.descriptor.rsplit_once(')').map_or("", |it| it.0)
    }
}

/// Whether a generic type can stand for an erased one. A JVM never checks this.
fn erases_to(generic: &Type, erased: &Type) -> bool {
    match (generic, erased) {
        (Type::Array(generic), Type::Array(erased)) => erases_to(generic, erased),
        (Type::Class(generic), Type::Class(erased)) => generic.name == erased.name,
        (Type::Variable(_), Type::Class(_)) => true,
        _ => generic == erased,
    }
}
