//! What a variable of each type is tried as.

use std::rc::Rc;

use program::{ClassId, Program, STRING, Shape, unboxed};
use sjvm::{Value, Vm};
use solver::Primitive;

use super::classes::Fit;

pub enum Form {
    Number(Primitive),
    Boxed(Primitive),
    Text,
    Array(ClassId, Primitive),
    /// An enum's constants, each with its name.
    OneOf(Vec<(String, Value)>),
    /// An instance, or an array of references.
    Object(Rc<Fit>),
}

impl Form {
    /// `None` for an instance, or an array of references.
    pub fn of(vm: &mut Vm, class: ClassId) -> Option<Self> {
        let program: &Program = vm.program;
        let loaded = program.class(class);
        match loaded.shape {
            Shape::Primitive(primitive) => primitive.map(Self::Number),
            Shape::Array(element) => match program.class(element).shape {
                Shape::Primitive(Some(primitive)) => Some(Self::Array(class, primitive)),
                _ => None,
            },
            Shape::Instance if loaded.name == STRING => Some(Self::Text),
            Shape::Instance if loaded.flags.is_enum() => {
                let statics = vm.initialise(class).ok()?;
                let constants = program.fields_of(class).filter(|it| it.flags.is_enum());
                let constants = constants.map(|it| {
                    let name = format!("{}.{}", loaded.simple_name(), it.name);
                    (name, vm.heap.get(statics.field(it.offset)))
                });
                Some(constants.collect())
                    .filter(|it: &Vec<_>| !it.is_empty())
                    .map(Self::OneOf)
            }
            Shape::Instance => unboxed(&loaded.name).map(Self::Boxed),
        }
    }

    /// The classes of its new objects, if it is a reference that can be an alias.
    pub fn classes(&self) -> Option<&[ClassId]> {
        match self {
            Self::Array(class, _) => Some(std::slice::from_ref(class)),
            Self::Object(fit) => Some(&fit.classes),
            _ => None,
        }
    }

    pub fn fit(&self) -> Option<&Fit> {
        match self {
            Self::Object(fit) => Some(fit),
            _ => None,
        }
    }
}
