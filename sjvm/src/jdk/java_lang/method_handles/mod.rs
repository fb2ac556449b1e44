//! Method handles, as trees of plain objects that the machine interprets. The JDK's own would
//! compile classes at run time.

mod combinators;
mod handle;
mod lookups;
mod run;
mod types;

use std::sync::Arc;

use program::{MethodRef, OBJECT};

use crate::jdk::{Table, bytecode, nothing, unsupported};
use crate::machine::native::Reply;
use crate::{Ref, Run, Value, Vm};
use handle::Handle;
pub use handle::METHOD_HANDLE;
use types::Signature;

/// These would look inside a handle.
const MACHINERY: &str = "java/lang/invoke/MethodHandleImpl java/lang/invoke/MethodHandleProxies \
    java/lang/invoke/CallSite java/lang/invoke/LambdaMetafactory java/lang/invoke/LambdaForm";

pub fn register(table: &mut Table) {
    (table.class(METHOD_HANDLE))
        .add("<clinit>", nothing)
        .add("type", |vm, args| Handle::read(vm, args[0])?.ty.object(vm))
        // Only a call with the very descriptor of the declaration gets here.
        .calling("invoke invokeExact", |vm, args| {
            let method = vm.running();
            invoke(vm, &method.name, &method.descriptor, args[0], &args[1..])
        })
        .calling(
            "invokeWithArguments([Ljava/lang/Object;)Ljava/lang/Object;",
            with_arguments,
        )
        .add(
            "invokeWithArguments(Ljava/util/List;)Ljava/lang/Object;",
            bytecode,
        )
        .others(|method| (!method.name.starts_with("invoke")).then_some(unsupported));
    table.class(MACHINERY).others(|_| Some(unsupported));
    combinators::register(table);
    lookups::register(table);
    types::register(table);
}

/// A call of `invoke` or `invokeExact`.
pub fn call(vm: &mut Vm, method: &MethodRef, handle: Ref, arguments: &[Value]) -> Run<Reply> {
    invoke(
        vm,
        &method.name,
        &method.descriptor,
        handle.into(),
        arguments,
    )
}

fn invoke(vm: &mut Vm, name: &str, descriptor: &str, handle: Value, args: &[Value]) -> Run<Reply> {
    let (handle, ty) = (Handle::read(vm, handle)?, Signature::parse(vm, descriptor)?);
    if name == "invokeExact" && handle.ty != ty {
        return Err(types::wrong_type(vm));
    }
    run_as(vm, &handle, ty, args.to_vec())
}

fn with_arguments(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let handle = Handle::read(vm, args[0])?;
    let arguments = match vm.object(args[1]) {
        Some(_) => vm.elements(args[1])?,
        None => Vec::new(),
    };
    let object = vm.program.load(OBJECT)?;
    let ty = Signature::new(object, vec![object; arguments.len()]);
    run_as(vm, &handle, ty, arguments)
}

fn run_as(vm: &mut Vm, handle: &Handle, ty: Signature, arguments: Vec<Value>) -> Run<Reply> {
    let adapted = combinators::as_type(vm, handle, ty)?;
    run::run(vm, adapted, arguments, Arc::new(|_, it| it.map(Reply::Now)))
}
