//! Variable handles, as plain objects that say which variable they stand for.

use program::{ClassId, Kind, MethodRef, MethodSignature, Reg, Type};
use solver::{BinaryOp, Primitive, Sort};

use crate::access::{Access, Place};
use crate::arrays::size_of_primitive;
use crate::natives::{convert, subclass};
use crate::{Reason, Run, Value, Vm};

const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const BYTE_BUFFER: &str = "java/nio/ByteBuffer";

/// What a handle's `detail` means depends on this.
#[derive(Clone, Copy)]
pub enum Target {
    /// The detail is the field's offset.
    Field,
    Static,
    Element,
    /// The detail is whether the order is big-endian.
    ByteArrayView,
    ByteBufferView,
}

const TARGETS: [Target; 5] = [
    Target::Field,
    Target::Static,
    Target::Element,
    Target::ByteArrayView,
    Target::ByteBufferView,
];

impl Vm<'_> {
    /// `holder` is the class of what holds the variable, and `ty` that of its value.
    pub(super) fn new_handle(
        &mut self,
        target: Target,
        holder: ClassId,
        ty: ClassId,
        detail: u32,
    ) -> Run<Value> {
        const CLASS: &str = "Ljava/lang/Class;";
        let class = subclass(
            self,
            VAR_HANDLE,
            "java/lang/invoke/VarHandle$$Plain",
            &["I", CLASS, CLASS, "I"],
        )?;
        let handle = self.new_object(class)?;
        let fields = [
            Value::concrete(target as u64),
            self.mirror(holder)?.into(),
            self.mirror(ty)?.into(),
            Value::concrete(detail.into()),
        ];
        let first = self.heap.contents(handle).len() - fields.len();
        for (at, field) in fields.into_iter().enumerate() {
            self.heap.set(handle.element(first + at), field);
        }
        Ok(handle.into())
    }

    /// A call of a method or variable handle, which takes any descriptor.
    pub(super) fn invoke_handle(&mut self, dst: Reg, args: Reg, method: &MethodRef) -> Run<()> {
        let unsupported = || Reason::Unsupported.stop("method handles");
        let (access, _) = Access::named(&method.name)
            .filter(|_| method.class.name == VAR_HANDLE)
            .ok_or_else(unsupported)?;
        let signature = MethodSignature::parse(&method.descriptor).unwrap_or_default();
        let (kinds, _) = Kind::of_method(&method.descriptor).unwrap_or_default();
        let mut arguments = self.arguments(self.base + usize::from(args) + 1, &kinds);
        let handle = self.non_null(self.get(args))?;
        let &[target, holder, ty, detail] = self
            .heap
            .contents(handle)
            .last_chunk()
            .ok_or_else(unsupported)?;
        let target = *TARGETS.get(target.bits as usize).ok_or_else(unsupported)?;
        let (holder, class) = (self.class_argument(holder)?, self.class_argument(ty)?);
        let ty = self.primitive_of(class);
        let coordinates = match target {
            Target::Static => 0,
            Target::Field => 1,
            _ => 2,
        };
        if arguments.len() != coordinates + access.operands() {
            return Err(self.raise_vaguely("java/lang/invoke/WrongMethodTypeException"));
        }
        let place = self.locate(target, holder, ty, detail.bits as u32, &arguments)?;
        for at in coordinates..arguments.len() {
            arguments[at] = convert(
                self,
                arguments[at],
                primitive(&signature.parameters[at]),
                ty,
            )?;
            if ty.is_none() {
                self.cast(arguments[at], class)?;
            }
        }
        let mut result = self.access(access, place, ty, &arguments[coordinates..]);
        if let Some(wanted) = &signature.result {
            let ty = if access == Access::CompareAndSet {
                Some(Primitive::Boolean)
            } else {
                ty
            };
            result = convert(self, result, ty, primitive(wanted))?;
            if primitive(wanted).is_none() {
                self.cast(result, self.program.load_type(wanted)?)?;
            }
        }
        self.set(dst, result);
        self.pc += 1;
        Ok(())
    }

    pub(super) fn cast(&mut self, value: Value, class: ClassId) -> Run<()> {
        if value
            .as_object()
            .is_some_and(|object| !self.is_instance(object, class))
        {
            return Err(self.raise_vaguely("java/lang/ClassCastException"));
        }
        Ok(())
    }

    fn locate(
        &mut self,
        target: Target,
        holder: ClassId,
        ty: Option<Primitive>,
        detail: u32,
        coordinates: &[Value],
    ) -> Run<Place> {
        if let Target::Static = target {
            return Ok(Place::Slot(self.initialise(holder)?.field(detail)));
        }
        let mut object = self.non_null(coordinates[0])?;
        self.cast(coordinates[0], holder)?;
        let (mut start, mut length) = (0, self.heap.length(object));
        match target {
            Target::Field => return Ok(Place::Slot(object.field(detail))),
            Target::ByteBufferView => {
                (start, length) = (
                    self.pin(self.field(object, "offset")?),
                    self.field(object, "limit")?,
                );
                object = self.non_null(self.field(object, "hb")?)?;
            }
            _ => {}
        }
        let is_element = matches!(target, Target::Element);
        let span = ty.filter(|_| !is_element).map_or(1, size_of_primitive) as i32;
        let bound = self.binary(BinaryOp::Sub, Sort::Int, length, (span - 1).into());
        if !self.is_in_bounds(coordinates[1], bound) {
            let is_array = is_element
                || (self.program.class(holder).name != BYTE_BUFFER
                    && self.program.jdk().major() > 21);
            return Err(self.raise_vaguely(if is_array {
                "java/lang/ArrayIndexOutOfBoundsException"
            } else {
                "java/lang/IndexOutOfBoundsException"
            }));
        }
        let address = object.element((start + self.pin(coordinates[1])) as usize);
        Ok(if is_element {
            Place::Slot(address)
        } else {
            Place::Bytes {
                address,
                big_endian: detail != 0,
            }
        })
    }
}

fn primitive(ty: &Type) -> Option<Primitive> {
    match ty {
        Type::Primitive(primitive) => Some(*primitive),
        _ => None,
    }
}
