//! `java.lang.invoke`: lookups, and the variable handles that they give.

use program::{Field, OBJECT};

use super::class::{illegal_argument, optional};
use super::handles::{Target, new_handle};
use super::reflect::reflected_field;
use crate::jdk::{Table, nothing, unsupported};
use crate::{Run, Value, Vm};

const LOOKUP: &str = "java/lang/invoke/MethodHandles$Lookup";

pub fn register(table: &mut Table) {
    (table.class("java/lang/invoke/MethodHandles"))
        .add("<clinit>", nothing)
        .add("publicLookup", |vm, _| {
            let object = optional(vm, Some(vm.program.load(OBJECT)?))?;
            lookup(vm, &[object])
        })
        .add("lookup", |vm, _| {
            let caller = vm.caller().map(|method| method.class);
            let caller = optional(vm, caller)?;
            lookup(vm, &[caller])
        })
        .add("privateLookupIn", lookup)
        .add("arrayElementVarHandle", |vm, args| {
            let array = vm.class_argument(args[0])?;
            let element = vm
                .element_class(array)
                .ok_or_else(|| illegal_argument(vm))?;
            new_handle(vm, Target::Element, array, element, 0)
        })
        .add("byteArrayViewVarHandle", |vm, args| {
            view(vm, args, Target::ByteArrayView, "[B")
        })
        .add("byteBufferViewVarHandle", |vm, args| {
            view(vm, args, Target::ByteBufferView, "java/nio/ByteBuffer")
        })
        .others(|_| Some(unsupported));
    (table.class(LOOKUP))
        .add("<clinit>", nothing)
        .add("lookupClass", super::super::bytecode)
        .add("ensureInitialized", |vm, args| {
            let class = vm.class_argument(args[1])?;
            vm.initialise(class).map(|_| args[1])
        })
        .add("findVarHandle findStaticVarHandle", |vm, args| {
            let (class, name) = (vm.class_argument(args[1])?, vm.text(args[2])?);
            let ty = vm.class_argument(args[3])?;
            let field = vm
                .program
                .find_field(class, &name)
                .map(|field| vm.program.field(field));
            let field = field.filter(|field| field.descriptor == vm.program.class(ty).descriptor());
            let field = field.ok_or_else(|| vm.raise_vaguely("java/lang/NoSuchFieldException"))?;
            field_handle(vm, field)
        })
        .add("unreflectVarHandle", |vm, args| {
            let field = reflected_field(vm, args[1])?;
            field_handle(vm, field)
        })
        .others(|_| Some(unsupported));
    (table.class("java/lang/invoke/VarHandle"))
        .add(
            "<clinit> fullFence acquireFence releaseFence loadLoadFence storeStoreFence",
            nothing,
        )
        .add("withInvokeExactBehavior withInvokeBehavior", |_, args| {
            Ok(args[0])
        })
        .others(|_| Some(unsupported));
}

fn lookup(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    vm.object_with(LOOKUP, &[("lookupClass", args[0])])
}

fn field_handle(vm: &mut Vm, field: &Field) -> Run<Value> {
    let target = if field.flags.is_static() {
        Target::Static
    } else {
        Target::Field
    };
    let ty = vm.program.load_type(&field.erased_type())?;
    new_handle(vm, target, field.class, ty, field.offset)
}

fn view(vm: &mut Vm, args: &[Value], target: Target, holder: &str) -> Run<Value> {
    let array = vm.class_argument(args[0])?;
    let element = (vm.element_class(array)).filter(|&it| vm.primitive_of(it).is_some());
    let element = element.ok_or_else(|| illegal_argument(vm))?;
    let order = vm.object(args[1]);
    let big_endian = vm.get_static("java/nio/ByteOrder", "BIG_ENDIAN")?;
    let is_big_endian = order == big_endian.as_object();
    let holder = vm.program.load(holder)?;
    new_handle(vm, target, holder, element, is_big_endian.into())
}
