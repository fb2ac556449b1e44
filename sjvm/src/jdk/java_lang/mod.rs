//! `java.lang`: objects, classes, arrays, numbers and strings.

mod angles;
pub mod class;
pub mod handles;
mod invoke;
pub mod loader;
pub mod method_handles;
mod numbers;
pub mod proxy;
pub mod reflect;
mod stack_walker;
mod strict_math;
pub mod system;
mod thread;
mod waiting;

use solver::{Relation, Sort};

use super::{Table, nothing};
use crate::machine::arrays::SLOTS_PER_STEP;
use crate::{Ref, Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    (table.class("java/lang/Object"))
        .add("getClass", |vm, args| {
            let object = vm.non_null(args[0])?;
            let class = vm.heap.class_of(object);
            // A mock's class depends on how Mockito made it, and in source each stub has its own.
            let loaded = vm.program.class(class);
            let is_unlike = loaded.is_mock() || loaded.is_stub() && vm.count_objects(class) > 1;
            Ok(Value::from(vm.mirror(class)?).unstable_if(is_unlike))
        })
        .add("hashCode", identity_hash)
        .add("clone", clone);
    (table.class("java/lang/System"))
        .add("arraycopy", array_copy)
        .add("identityHashCode", identity_hash);
    (table.class("java/lang/String")).add("intern", |vm, args| {
        let string = vm.non_null(args[0])?;
        let units = vm.string_units(string)?;
        vm.charge(units.len() / SLOTS_PER_STEP)?;
        Ok((*vm.interned.entry(units.into()).or_insert(string)).into())
    });
    (table.class("java/lang/StringUTF16"))
        .add("isBigEndian", nothing)
        .add("getChar", |vm, args| {
            let (bytes, index) = char_position(vm, args)?;
            Ok(vm.get_char(bytes, index))
        })
        .add("putChar", |vm, args| {
            let (bytes, index) = char_position(vm, args)?;
            vm.put_char(bytes, index, args[2]);
            Ok(Value::VOID)
        });
    invoke::register(table);
    class::register(table);
    loader::register(table);
    method_handles::register(table);
    numbers::register(table);
    proxy::register(table);
    stack_walker::register(table);
    strict_math::register(table);
    reflect::register(table);
    system::register(table);
    thread::register(table);
    waiting::register(table);
}

fn char_position(vm: &mut Vm, args: &[Value]) -> Run<(Ref, usize)> {
    let (bytes, index) = (vm.non_null(args[0])?, vm.pin(args[1]));
    if index >= vm.heap.length(bytes).bits / 2 {
        return Err(Stop::Decline);
    }
    Ok((bytes, index as usize))
}

fn identity_hash(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    vm.consult_for_hash();
    let object = vm.object(args[0]);
    Ok(object.map_or(0, |it| vm.identity_hash(it)).into())
}

fn clone(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let original = vm.non_null(args[0])?;
    let (class, length) = (vm.heap.class_of(original), vm.heap.length(original));
    if !vm.program.extends(class, "java/lang/Cloneable") {
        let name = vm.program.class(class).java_name();
        return Err(vm.raise_with("java/lang/CloneNotSupportedException", &name));
    }
    let copy = vm.new_array(class, length)?;
    vm.heap
        .copy(original.element(0), copy.element(0), length.bits as usize);
    Ok(copy.into())
}

fn array_copy(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (source, target) = (vm.non_null(args[0])?, vm.non_null(args[2])?);
    let [from, to] = [source, target].map(|array| vm.element_class(vm.heap.class_of(array)));
    let is_primitive = |class| vm.primitive_of(class).is_some();
    let (from, to) = match (from, to) {
        (Some(from), Some(to)) if from == to || !(is_primitive(from) || is_primitive(to)) => {
            (from, to)
        }
        _ => return Err(vm.raise_vaguely("java/lang/ArrayStoreException")),
    };
    let count = args[4];
    for (array, start) in [(source, args[1]), (target, args[3])] {
        let room = vm.minus(vm.heap.length(array), start);
        if vm.check(Relation::Lt, Sort::Int, start, 0.into())
            || vm.check(Relation::Lt, Sort::Int, count, 0.into())
            || vm.check(Relation::Gt, Sort::Int, count, room)
        {
            return Err(vm.raise_vaguely("java/lang/ArrayIndexOutOfBoundsException"));
        }
    }
    let [start, destination, count] = [args[1], args[3], count].map(|it| vm.pin(it) as usize);
    vm.charge(count / SLOTS_PER_STEP)?;
    if vm.program.is_subtype(from, to) {
        vm.heap
            .copy(source.element(start), target.element(destination), count);
        return Ok(Value::VOID);
    }
    for at in 0..count {
        let value = vm.heap.get(source.element(start + at));
        vm.check_store(target, value)?;
        vm.heap.set(target.element(destination + at), value);
    }
    Ok(Value::VOID)
}
