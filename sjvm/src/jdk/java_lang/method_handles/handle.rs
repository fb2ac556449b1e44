//! A handle on the heap.

use program::OBJECT;

use super::types::{Signature, misuse, require};
use crate::jdk::java_lang::class::{mirrors, optional};
use crate::jdk::once::subclass;
use crate::{Run, Value, Vm};

pub const METHOD_HANDLE: &str = "java/lang/invoke/MethodHandle";
const PLAIN: &str = "java/lang/invoke/MethodHandle$$Plain";
const FIELDS: [&str; 7] = [
    "I",
    "I",
    "I",
    "Z",
    "[Ljava/lang/Object;",
    "Ljava/lang/Class;",
    "[Ljava/lang/Class;",
];
/// Running a handle recurses through all its parts, which may be shared.
const MAX_SIZE: u64 = 400;

/// What a handle does. Each comment names its parts.
#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
pub enum Form {
    /// The class that declares the member at the handle's position, here and in the next three.
    Call,
    CallExactly,
    Get,
    Set,
    /// The value, boxed, or none for zero.
    Constant,
    Identity,
    Throw,
    NewArray,
    GetElement,
    SetElement,
    Length,
    /// A target, whose type differs.
    Convert,
    /// A target, and for each of its arguments the position that it comes from.
    Rearrange,
    /// A target, and a filter that makes its argument at the handle's position.
    Collect,
    /// A target, whose arguments from the handle's position on come from an array.
    Spread,
    /// A test, a target and a fallback.
    Guard,
    /// A target, a handler and the class of exception that it takes.
    Catch,
}

#[derive(Clone)]
pub struct Handle {
    pub form: Form,
    pub ty: Signature,
    pub parts: Vec<Value>,
    pub position: usize,
    pub is_varargs: bool,
    size: u64,
}

impl Handle {
    pub fn new(form: Form, ty: Signature, parts: Vec<Value>) -> Self {
        Self {
            form,
            ty,
            parts,
            position: 0,
            is_varargs: false,
            size: 0,
        }
    }

    /// A handle whose first parts are other handles.
    pub fn over(vm: &mut Vm, form: Form, ty: Signature, inner: &[&Self]) -> Run<Self> {
        let size = 1 + inner.iter().map(|it| it.size).sum::<u64>();
        require(size <= MAX_SIZE)?;
        let parts = inner.iter().map(|it| it.store(vm)).collect::<Run<_>>()?;
        Ok(Self {
            size,
            ..Self::new(form, ty, parts)
        })
    }

    pub fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }

    pub fn store(&self, vm: &mut Vm) -> Run<Value> {
        let class = subclass(vm, METHOD_HANDLE, PLAIN, &FIELDS)?;
        let object = vm.new_object(class)?;
        let fields = [
            Value::concrete(self.form as u64),
            Value::concrete(self.position as u64),
            Value::concrete(self.size),
            self.is_varargs.into(),
            vm.object_array(OBJECT, &self.parts)?,
            optional(vm, Some(self.ty.result))?,
            mirrors(vm, &self.ty.parameters)?,
        ];
        let first = vm.heap.contents(object).len() - fields.len();
        for (at, field) in fields.into_iter().enumerate() {
            vm.heap.set(object.element(first + at), field);
        }
        vm.charge(fields.len() + self.ty.parameters.len())?;
        Ok(object.into())
    }

    pub fn read(vm: &mut Vm, handle: Value) -> Run<Self> {
        let object = vm.non_null(handle)?;
        require(vm.class_of(object).name == PLAIN)?;
        let fields = vm.heap.contents(object).last_chunk().ok_or_else(misuse)?;
        let &[form, position, size, is_varargs, parts, result, parameters] = fields;
        vm.charge(FIELDS.len())?;
        Ok(Self {
            form: Form::from_repr(vm.pin(form) as usize).ok_or_else(misuse)?,
            ty: Signature::of_mirrors(vm, result, parameters)?,
            parts: vm.elements(parts)?,
            position: position.bits as usize,
            is_varargs: is_varargs.bits != 0,
            size: size.bits,
        })
    }

    pub fn part(&self, vm: &mut Vm, at: usize) -> Run<Self> {
        Self::read(vm, self.parts[at])
    }
}
