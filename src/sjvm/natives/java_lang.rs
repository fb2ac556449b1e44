//! `java.lang`: objects, classes, arrays, numbers and strings.

use solver::{BinaryOp, Primitive, Relation, Sort, UnaryOp};

use super::{Table, nothing};
use crate::program::{PRIMITIVES, Shape};
use crate::sjvm::arrays::SLOTS_PER_STEP;
use crate::sjvm::{Run, Stop, Value, Vm};

pub fn register(table: &mut Table) {
    (table.class("java/lang/Object"))
        .add("getClass", |vm, args| {
            let object = vm.non_null(args[0])?;
            Ok(vm.mirror(vm.heap.class_of(object))?.into())
        })
        .add("hashCode", identity_hash)
        .add("clone", clone);
    (table.class("java/lang/System"))
        .add("arraycopy", array_copy)
        .add("identityHashCode", identity_hash);
    table
        .class("java/lang/Throwable")
        .add("fillInStackTrace()Ljava/lang/Throwable;", |_, args| {
            Ok(args[0])
        });
    (table.class("java/lang/Class"))
        .add("desiredAssertionStatus", |vm, args| {
            let class = args[0].as_object().and_then(|mirror| vm.mirrored(mirror));
            let is_ours = class.is_some_and(|class| vm.program.class(class).is_on_class_path());
            Ok((is_ours && !vm.settings.skip_assertions).into())
        })
        .add("getPrimitiveClass", |vm, args| {
            let name = vm.text(args[0])?;
            let primitive = PRIMITIVES.iter().find(|row| row.2 == name).map(|row| row.0);
            Ok(vm.mirror(vm.program.primitive(primitive))?.into())
        });
    (table.class("java/lang/Float"))
        .add("floatToRawIntBits", |vm, args| {
            Ok(vm.unary(UnaryOp::ToBits, Sort::Float, args[0]))
        })
        .add("intBitsToFloat", |vm, args| {
            Ok(vm.unary(UnaryOp::FromBits, Sort::Int, args[0]))
        });
    (table.class("java/lang/Double"))
        .add("doubleToRawLongBits", |vm, args| {
            Ok(vm.unary(UnaryOp::ToBits, Sort::Double, args[0]))
        })
        .add("longBitsToDouble", |vm, args| {
            Ok(vm.unary(UnaryOp::FromBits, Sort::Long, args[0]))
        });
    table
        .class("java/lang/Integer")
        .symbolic("valueOf(I)Ljava/lang/Integer;", |vm, args| {
            args[0].term().ok_or(Stop::Decline)?;
            Ok(vm.new_box(Primitive::Int, args[0])?.into())
        });
    (table.class("java/lang/StringUTF16"))
        .add("isBigEndian", nothing)
        .add("getChar", |vm, args| {
            let (bytes, index) = (vm.non_null(args[0])?, vm.pin(args[1]));
            Ok(vm.get_char(bytes, index as usize))
        })
        .add("putChar", |vm, args| {
            let (bytes, index) = (vm.non_null(args[0])?, vm.pin(args[1]));
            vm.put_char(bytes, index as usize, args[2]);
            Ok(Value::VOID)
        });
    table
        .class("jdk/internal/misc/CDS")
        .add("<clinit>", nothing)
        .add("initializeFromArchive", nothing);
    table
        .class("jdk/internal/misc/VM")
        .add("<clinit>", nothing)
        .add("getSavedProperty", nothing);
}

fn identity_hash(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    Ok(vm
        .object(args[0])
        .map_or(0, |object| vm.identity_hash(object))
        .into())
}

fn clone(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let original = vm.non_null(args[0])?;
    let (class, length) = (vm.heap.class_of(original), vm.heap.length(original));
    if !vm.program.extends(class, "java/lang/Cloneable") {
        return Err(vm.raise("java/lang/CloneNotSupportedException"));
    }
    let copy = vm.new_array(class, length)?;
    vm.heap
        .copy(original.element(0), copy.element(0), length.bits as usize);
    Ok(copy.into())
}

fn array_copy(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (source, target) = (vm.non_null(args[0])?, vm.non_null(args[2])?);
    let [from, to] = [source, target].map(|array| vm.element_class(vm.heap.class_of(array)));
    let is_primitive = |class| matches!(vm.program.class(class).shape, Shape::Primitive(_));
    let (from, to) = match (from, to) {
        (Some(from), Some(to)) if from == to || !(is_primitive(from) || is_primitive(to)) => {
            (from, to)
        }
        _ => return Err(vm.raise("java/lang/ArrayStoreException")),
    };
    let count = args[4];
    for (array, start) in [(source, args[1]), (target, args[3])] {
        let room = vm.binary(BinaryOp::Sub, Sort::Int, vm.heap.length(array), start);
        if vm.check(Relation::Lt, Sort::Int, start, 0.into())
            || vm.check(Relation::Lt, Sort::Int, count, 0.into())
            || vm.check(Relation::Gt, Sort::Int, count, room)
        {
            return Err(vm.raise("java/lang/ArrayIndexOutOfBoundsException"));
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
