//! Variable handles, as plain objects that say which variable they stand for.

use program::{ClassId, MethodRef, MethodSignature};
use solver::Primitive;

use super::class::convert;
use crate::jdk::access::{Access, FIRST_OFFSET, Place, size_of_primitive};
use crate::jdk::once::subclass;
use crate::machine::native::Reply;
use crate::{Reason, Ref, Run, Value, Vm};

const VAR_HANDLE: &str = "java/lang/invoke/VarHandle";
const BYTE_BUFFER: &str = "java/nio/ByteBuffer";

/// What a handle's `detail` means depends on this.
#[derive(Clone, Copy, strum::FromRepr)]
pub enum Target {
    /// The detail is the field's offset.
    Field,
    Static,
    Element,
    /// The detail is whether the order is big-endian.
    ByteArrayView,
    ByteBufferView,
}

/// `holder` is the class of what holds the variable, and `ty` that of its value.
pub fn new_handle(
    vm: &mut Vm,
    target: Target,
    holder: ClassId,
    ty: ClassId,
    detail: u32,
) -> Run<Value> {
    const CLASS: &str = "Ljava/lang/Class;";
    const PLAIN: &str = "java/lang/invoke/VarHandle$$Plain";
    let class = subclass(vm, VAR_HANDLE, PLAIN, &["I", CLASS, CLASS, "I"])?;
    let handle = vm.new_object(class)?;
    let fields = [
        Value::concrete(target as u64),
        vm.mirror(holder)?.into(),
        vm.mirror(ty)?.into(),
        Value::concrete(detail.into()),
    ];
    let first = vm.heap.contents(handle).len() - fields.len();
    for (at, field) in fields.into_iter().enumerate() {
        vm.heap.set(handle.element(first + at), field);
    }
    Ok(handle.into())
}

pub fn call(vm: &mut Vm, method: &MethodRef, handle: Ref, arguments: &mut [Value]) -> Run<Reply> {
    let unsupported = || Reason::Unsupported.stop("this use of a variable handle");
    let (access, _) = Access::named(&method.name).ok_or_else(unsupported)?;
    let signature = MethodSignature::parse(&method.descriptor).unwrap_or_default();
    let fields = vm.heap.contents(handle).last_chunk();
    let &[target, holder, ty, detail] = fields.ok_or_else(unsupported)?;
    let target = Target::from_repr(target.bits as usize).ok_or_else(unsupported)?;
    let (holder, class) = (vm.class_argument(holder)?, vm.class_argument(ty)?);
    let ty = vm.primitive_of(class);
    let coordinates = match target {
        Target::Static => 0,
        Target::Field => 1,
        _ => 2,
    };
    if arguments.len() != coordinates + access.operands() {
        return Err(vm.raise_vaguely("java/lang/invoke/WrongMethodTypeException"));
    }
    let place = locate(vm, target, holder, ty, detail.bits as u32, arguments)?;
    for (argument, given) in (arguments.iter_mut().zip(&signature.parameters)).skip(coordinates) {
        *argument = convert(vm, *argument, given.primitive(), ty)?;
        if ty.is_none() {
            vm.cast(*argument, class)?;
        }
    }
    let mut result = vm.access(access, place, ty, &arguments[coordinates..]);
    if let Some(wanted) = &signature.result {
        let ty = match access {
            Access::CompareAndSet => Some(Primitive::Boolean),
            _ => ty,
        };
        result = convert(vm, result, ty, wanted.primitive())?;
        if wanted.primitive().is_none() {
            vm.cast(result, vm.program.load_type(wanted)?)?;
        }
    }
    Ok(Reply::Now(result))
}

fn locate(
    vm: &mut Vm,
    target: Target,
    holder: ClassId,
    ty: Option<Primitive>,
    detail: u32,
    coordinates: &[Value],
) -> Run<Place> {
    if let Target::Static = target {
        return Ok(Place::Slot(vm.initialise(holder)?.field(detail)));
    }
    let mut object = vm.non_null(coordinates[0])?;
    vm.cast(coordinates[0], holder)?;
    let (mut start, mut length) = (0, vm.heap.length(object));
    match target {
        Target::Field => return Ok(Place::Slot(object.field(detail))),
        Target::ByteBufferView => {
            length = vm.field(object, "limit")?;
            let address = vm.pin(vm.field(object, "address")?);
            (object, start) = match vm.object(vm.field(object, "hb")?) {
                Some(array) => (array, address),
                None => vm.direct_memory(address)?,
            };
            start = start.saturating_sub(FIRST_OFFSET);
        }
        _ => {}
    }
    let is_element = matches!(target, Target::Element);
    let span = ty.filter(|_| !is_element).map_or(1, size_of_primitive) as i32;
    let bound = vm.minus(length, (span - 1).into());
    if !vm.is_in_bounds(coordinates[1], bound) {
        let is_array = is_element
            || (vm.program.class(holder).name != BYTE_BUFFER && vm.program.jdk().major() > 21);
        return Err(vm.raise_vaguely(if is_array {
            "java/lang/ArrayIndexOutOfBoundsException"
        } else {
            "java/lang/IndexOutOfBoundsException"
        }));
    }
    let address = object.element((start + vm.pin(coordinates[1])) as usize);
    Ok(match is_element {
        true => Place::Slot(address),
        false => Place::Bytes {
            address,
            big_endian: detail != 0,
        },
    })
}
