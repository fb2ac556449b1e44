//! Proxies, and the annotations that the JDK builds on them.

use std::iter::chain;

use itertools::Itertools;
use program::{ClassDraft, Constant, Flags, MethodDraft, MethodId, OBJECT, Type};

use super::class::{convert, illegal_argument, this};
use super::reflect::method_object;
use crate::jdk::java_security::is_checked;
use crate::jdk::{Table, unsupported};
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

const PROXY: &str = "java/lang/reflect/Proxy";
const POOL: &str = "jdk/internal/reflect/ConstantPool";
pub const PREFIX: &str = "$Proxy;";

pub fn register(table: &mut Table) {
    (table.class("java/lang/Class"))
        .add("getRawAnnotations", |vm, args| {
            let annotations = this(vm, args)?.annotations();
            vm.optional_bytes(annotations)
        })
        .add("getConstantPool", |vm, args| {
            vm.object_with(POOL, &[("constantPoolOop", args[0])])
        });
    (table.class(POOL)).add(
        "getUTF8At0 getIntAt0 getLongAt0 getFloatAt0 getDoubleAt0",
        |vm, args| match this(vm, &args[1..])?.pool_entry(args[2].bits as u16) {
            Some(Constant::String(text)) => Ok(vm.intern(&text)?.into()),
            Some(Constant::Number(_, bits)) => Ok(Value::concrete(bits)),
            _ => Err(illegal_argument(vm)),
        },
    );
    (table.class(PROXY))
        .add("newProxyInstance", new_proxy)
        .add("isProxyClass", |vm, args| {
            Ok(this(vm, args)?.name.starts_with(PREFIX).into())
        })
        .add("getProxyClass invokeDefault", unsupported);
}

fn new_proxy(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (program, handler) = (vm.program, vm.non_null(args[2])?);
    let mirrors = vm.elements(args[1])?.into_iter();
    let interfaces: Vec<_> = mirrors.map(|it| vm.class_argument(it)).try_collect()?;
    let loaded = || interfaces.iter().map(|&it| program.class(it));
    if !loaded().all(|it| it.flags.is_interface()) {
        return Err(illegal_argument(vm));
    }
    let name = format!("{PREFIX}{}", loaded().map(|it| &it.name).join(";"));
    let superclass = program.load(PROXY)?;
    let class = program.define_once(&name, || {
        let mut draft = ClassDraft::new(name.clone(), superclass, interfaces.clone());
        draft.flags = Flags(Flags::PUBLIC | Flags::FINAL);
        let owners = chain([superclass], interfaces).flat_map(|it| program.supertypes(it));
        let overridable = (owners.flat_map(|owner| program.methods_of(owner.id)))
            .filter(|it| it.takes_receiver() && it.flags.is_public() && !it.flags.is_final());
        let distinct = overridable.unique_by(|it| (&it.name, &it.descriptor));
        draft.methods =
            (distinct.map(|it| MethodDraft::new(&it.name, &it.descriptor, None))).collect();
        draft
    });
    let proxy = vm.new_object(class)?;
    vm.set_field(proxy, "h", handler)?;
    Ok(proxy.into())
}

/// The body of every method of a proxy.
pub fn dispatch(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let (program, own) = (vm.program, vm.running());
    let mut owners = program.supertypes(own.class).skip(1);
    let declared =
        owners.find_map(|owner| program.declared_method(owner.id, &own.name, &own.descriptor));
    let (declared, signature) = (declared.unwrap_or(own), own.erased());
    let mut boxed = Vec::new();
    for (&value, ty) in args[1..].iter().zip(&signature.parameters) {
        boxed.push(convert(vm, value, ty.primitive(), None)?);
    }
    let boxed = if boxed.is_empty() {
        Value::NULL
    } else {
        vm.object_array(OBJECT, &boxed)?
    };
    let handler = vm.field_of(args[0], "h")?;
    let arguments = [handler, args[0], method_object(vm, declared)?, boxed];
    let invoke =
        "invoke(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;";
    let invoke = vm.method_named("java/lang/reflect/InvocationHandler", invoke)?;
    let declared = declared.id;
    vm.invoke_then(invoke, &arguments, move |vm, result| {
        as_declared(vm, declared, signature.result, result).map(Reply::Now)
    })
}

/// Fits what a handler returns or throws to the declaration of the method.
fn as_declared(vm: &mut Vm, method: MethodId, ty: Option<Type>, result: Run<Value>) -> Run<Value> {
    let program = vm.program;
    match (result, ty) {
        (Ok(value), Some(Type::Primitive(primitive))) => {
            vm.non_null(value)?;
            vm.cast(value, program.load(program::box_name(primitive))?)?;
            convert(vm, value, None, Some(primitive))
        }
        (Ok(value), Some(ty)) => vm.cast(value, program.load_type(&ty)?).map(|()| value),
        (Err(Stop::Throw(cause)), _)
            if is_checked(vm, cause)
                && !(program.declared_exceptions(method).iter()).any(|it| vm.is_a(cause, it)) =>
        {
            Err(vm.raise_from("java/lang/reflect/UndeclaredThrowableException", cause))
        }
        (result, _) => result,
    }
}
