//! Object streams. Their bytes depend on the compiler and the JDK, so the worlds disagree on those,
//! and agree on what is read back.

use program::{Origin, Shape};
use solver::Primitive;

use super::access::{Access, FIRST_OFFSET, size_of_primitive};
use super::java_lang::class::this;
use super::java_lang::reflect::{method_object, reflected_method, set_made_class};
use super::once::warm;
use super::{Table, nothing, outside_world};
use crate::{Reason, Run, Stop, Value, Vm};

const OUTPUT: &str = "java/io/ObjectOutputStream";

pub fn register(table: &mut Table) {
    (table.class("java/io/ObjectStreamClass"))
        .add(
            "lookup(Ljava/lang/Class;Z)Ljava/io/ObjectStreamClass;",
            describe,
        )
        .add("hasStaticInitializer", |vm, args| {
            let class = this(vm, args)?.id;
            Ok((vm
                .program
                .declared_method(class, "<clinit>", "()V")
                .is_some())
            .into())
        })
        .add("computeDefaultSUID", default_version);
    (table.class("jdk/internal/reflect/ReflectionFactory")).add(
        "generateConstructor",
        |vm, args| {
            let constructor = reflected_method(vm, args[2])?;
            let constructor = method_object(vm, constructor)?;
            set_made_class(vm, constructor, args[1]).map(|()| constructor)
        },
    );
    (table.class(OUTPUT))
        .notice("writeObject writeUnshared", vary_bytes)
        .add("floatsToBytes doublesToBytes", |vm, args| {
            transcribe(vm, args, false)
        });
    // The order of this table never shows.
    (table.class("java/io/ObjectOutputStream$HandleTable")).add("hash", |vm, args| {
        Ok(vm
            .object(args[1])
            .map_or(0, |it| vm.identity_hash(it))
            .into())
    });
    (table.class("java/io/ObjectInputStream")).add("bytesToFloats bytesToDoubles", |vm, args| {
        transcribe(vm, args, true)
    });
    table
        .class("java/io/ObjectInputStream$Logging")
        .add("<clinit>", nothing);
    (table.class("java/io/ObjectInputFilter$Config"))
        .add("<clinit> getSerialFilter traceFilter", nothing)
        .add(
            "getSerialFilterFactory getSerialFilterFactorySingleton",
            |vm, _| {
                super::once::once(
                    vm,
                    "instance",
                    "java/io/ObjectInputFilter$Config$BuiltinFilterFactory",
                )
            },
        )
        .add("setSerialFilter setSerialFilterFactory", outside_world);
}

fn describe(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let class = this(vm, args)?;
    match (class.shape, class.origin) {
        (Shape::Instance, Origin::Synthetic)
            if vm.program.extends(class.id, "java/io/Serializable") =>
        {
            Err(Reason::Unsupported.stop("serialising a lambda, proxy or stub"))
        }
        (Shape::Primitive(_), _) => Err(Stop::Decline),
        _ => warm(vm, args),
    }
}

/// It is a hash of all that the compiler put into the class, so a test must not assert it.
fn default_version(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let class = this(vm, args)?;
    match vm.settings.world % 2 == 1 && class.is_on_class_path() {
        true => Ok(Value::concrete(class.fingerprint)),
        false => Err(Stop::Decline),
    }
}

/// Before the first object, a reset adds a byte and changes nothing else.
fn vary_bytes(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let handles = vm.field_of(args[0], "handles")?;
    let is_first = handles.as_object().is_some()
        && vm.field_of(handles, "size")?.bits == 0
        && vm.field_of(args[0], "depth")?.bits == 0;
    if is_first && vm.settings.world % 2 == 1 {
        let reset = vm.method_named(OUTPUT, "reset()V")?;
        vm.call(reset, &args[..1])?;
    }
    Ok(())
}

/// JDK 11 converts arrays of floating-point numbers natively. The caller has checked the bounds.
fn transcribe(vm: &mut Vm, args: &[Value], is_reading: bool) -> Run<Value> {
    let ty = match vm.running().descriptor.contains("[F") {
        true => Primitive::Float,
        false => Primitive::Double,
    };
    let (source, target) = (vm.non_null(args[0])?, vm.non_null(args[2])?);
    let [from, to, count] = [args[1], args[3], args[4]].map(|it| vm.pin(it));
    let size = size_of_primitive(ty);
    let place = |vm: &Vm, array, start: u64, at: u64, is_bytes: bool| {
        let offset = if is_bytes {
            start + at * size
        } else {
            (start + at) * size
        };
        vm.place_at(array, FIRST_OFFSET + offset, Some(ty), is_bytes)
    };
    vm.charge(count as usize)?;
    for at in 0..count {
        let (from, to) = (
            place(vm, source, from, at, is_reading)?,
            place(vm, target, to, at, !is_reading)?,
        );
        let value = vm.access(Access::Get, from, Some(ty), &[]);
        vm.access(Access::Set, to, Some(ty), &[value]);
    }
    Ok(Value::VOID)
}
