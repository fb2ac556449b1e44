//! `Unsafe`, on our heap.

use program::{Field, Method, PRIMITIVES};
use solver::Primitive;

use crate::jdk::access::{Access, FIELD_SIZE, FIRST_OFFSET, REFERENCE_SIZE, size_of_primitive};
use crate::jdk::direct_buffers::off_heap;
use crate::jdk::java_lang::reflect::reflected_field;
use crate::jdk::{Table, nothing, unsupported, yes};
use crate::machine::native::Native;
use crate::{Run, Stop, Value, Vm};

const ADDRESS_SIZE: i32 = 8;
const PAGE_SIZE: i32 = 4096;

pub fn register(table: &mut Table) {
    (table.class("jdk/internal/misc/Unsafe"))
        .add("arrayBaseOffset0", |_, _| Ok(Value::concrete(FIRST_OFFSET)))
        .add("arrayIndexScale0", |vm, args| {
            let class = vm.class_argument(args[1])?;
            let size = vm.element_size(class).unwrap_or(REFERENCE_SIZE);
            Ok(Value::concrete(size))
        })
        .add("addressSize addressSize0", |_, _| Ok(ADDRESS_SIZE.into()))
        .add("pageSize", |_, _| Ok(PAGE_SIZE.into()))
        .add("unalignedAccess unalignedAccess0", yes)
        .add(
            "isBigEndian0 loadFence storeFence fullFence storeStoreFence",
            nothing,
        )
        .add("objectFieldOffset0 staticFieldOffset0", |vm, args| {
            Ok(offset(reflected_field(vm, args[1])?))
        })
        .add("objectFieldOffset1", |vm, args| {
            let (class, name) = (vm.class_argument(args[1])?, vm.text(args[2])?);
            let field = vm.program.fields_of(class).find(|field| field.name == name);
            field
                .map(offset)
                .ok_or_else(|| vm.raise("java/lang/InternalError"))
        })
        .add("staticFieldBase0", |vm, args| {
            let class = reflected_field(vm, args[1])?.class;
            Ok(vm.initialise(class)?.into())
        })
        .add("ensureClassInitialized0", |vm, args| {
            let class = vm.class_argument(args[1])?;
            vm.initialise(class).map(|_| Value::VOID)
        })
        .add("shouldBeInitialized0", yes)
        .add("allocateInstance", |vm, args| {
            let class = vm.class_argument(args[1])?;
            if vm.program.class(class).flags.is_abstract() {
                return Err(vm.raise_vaguely("java/lang/InstantiationException"));
            }
            Ok(vm.new_object(class)?.into())
        })
        .add("throwException", |vm, args| {
            Err(Stop::Throw(vm.non_null(args[1])?))
        })
        .add("copyMemory0", |vm, args| copy(vm, &args[1..], 1))
        .add("copySwapMemory0", |vm, args| {
            let size = vm.pin(args[6]);
            copy(vm, &args[1..], size)
        })
        .add(
            "allocateMemory0 setMemory0 defineClass0 defineAnonymousClass0",
            unsupported,
        )
        .others(pick_access);
    (table.class("sun/misc/Unsafe")).add("beforeMemoryAccess", nothing);
    table
        .class("java/util/concurrent/atomic/AtomicLong")
        .add("VMSupportsCS8", yes);
}

fn offset(field: &Field) -> Value {
    Value::concrete(FIRST_OFFSET + FIELD_SIZE * u64::from(field.offset - 1))
}

/// The access and the type in a name such as `getAndAddLongAcquire`.
fn parse(name: &str) -> Option<(Access, Option<Primitive>)> {
    let (access, rest) = Access::named(name)?;
    if rest.starts_with("Reference") || rest.starts_with("Object") {
        return Some((access, None));
    }
    let starts_with = |keyword: &str| {
        rest.get(..keyword.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(keyword))
    };
    let row = PRIMITIVES.iter().find(|row| starts_with(row.2))?;
    Some((access, Some(row.0)))
}

fn pick_access(method: &Method) -> Option<Native> {
    let is_access =
        method.flags.is_public() && method.descriptor.starts_with("(Ljava/lang/Object;J");
    (is_access && parse(&method.name).is_some()).then_some(access)
}

fn access(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (access, ty) = parse(&vm.running().name).ok_or(Stop::Decline)?;
    let (object, offset) = vm.unsafe_target(args[1], args[2])?;
    let (operands, order) = args[3..].split_at(access.operands());
    let big_endian = order.first().is_some_and(|&order| vm.pin(order) != 0);
    let place = vm.place_at(object, offset, ty, big_endian)?;
    Ok(vm.access(access, place, ty, operands))
}

/// Copies between arrays, and reverses the bytes of each unit of `swapped` bytes.
fn copy(vm: &mut Vm, args: &[Value], swapped: u64) -> Run<Value> {
    let (source, from) = vm.unsafe_target(args[0], args[1])?;
    let (target, to) = vm.unsafe_target(args[2], args[3])?;
    let bytes = vm.pin(args[4]);
    let is_from_bytes = vm.heap.class_of(source) == vm.known.byte_array;
    let wide = if is_from_bytes { target } else { source };
    let element = vm.element_class(vm.heap.class_of(wide));
    let ty = match (element.and_then(|it| vm.primitive_of(it)), swapped) {
        (Some(Primitive::Byte), 2) => Primitive::Short,
        (Some(Primitive::Byte), 4) => Primitive::Int,
        (Some(Primitive::Byte), 8) => Primitive::Long,
        (ty, _) => ty.ok_or_else(off_heap)?,
    };
    let offsets = (0..bytes).step_by(size_of_primitive(ty) as usize);
    vm.charge(bytes as usize / 8)?;
    let swaps_target = swapped > 1 && wide == source;
    let swaps_source = swapped > 1 && !swaps_target;
    let mut values = Vec::new();
    for at in offsets.clone() {
        let place = vm.place_at(source, from.wrapping_add(at), Some(ty), swaps_source)?;
        values.push(vm.access(Access::Get, place, Some(ty), &[]));
    }
    for (at, value) in offsets.zip(values) {
        let place = vm.place_at(target, to.wrapping_add(at), Some(ty), swaps_target)?;
        vm.access(Access::Set, place, Some(ty), &[value]);
    }
    Ok(Value::VOID)
}
