//! `invokedynamic` and dynamic constants, linked by the name of their bootstrap method instead of by
//! running it.

mod concat;
mod records;
mod switches;

use program::{ClassId, Constant, DynamicSite, FieldRef, PRIMITIVES, Type};

use crate::machine::native::Reply;
use crate::{Reason, Run, Stop, Value, Vm};
pub use concat::value_of;

pub fn call_site<'p>(
    vm: &mut Vm<'p>,
    host: ClassId,
    site: &'p DynamicSite,
    arguments: &[Value],
) -> Run<Reply> {
    match site.bootstrap.class.name.as_str() {
        "java/lang/invoke/LambdaMetafactory" => lambda(vm, host, site, arguments).map(Reply::Now),
        "java/lang/invoke/StringConcatFactory" => concat::concatenate(vm, site, arguments),
        "java/lang/runtime/ObjectMethods" => records::method(vm, site, arguments),
        "java/lang/runtime/SwitchBootstraps" => {
            switches::select(vm, site, arguments).map(Reply::Now)
        }
        other => Err(Reason::Unsupported.stop(format!("invokedynamic through {other}"))),
    }
}

fn lambda(vm: &mut Vm, host: ClassId, site: &DynamicSite, captured: &[Value]) -> Run<Value> {
    let class = vm.program.lambda_class(host, site)?;
    if captured.is_empty() {
        // The holder of the class's statics is as good as its one instance.
        return Ok(vm.initialise(class)?.into());
    }
    let lambda = vm.new_object(class)?;
    for (position, &value) in captured.iter().enumerate() {
        vm.heap.set(lambda.element(position), value);
    }
    Ok(lambda.into())
}

fn malformed(site: &DynamicSite) -> Stop {
    let class = site.bootstrap.class.name.replace('/', ".");
    Reason::Unsupported.stop(format!("this use of {class}.{}", site.bootstrap.name))
}

/// The constants of `ConstantBootstraps` that are objects.
pub fn dynamic_constant(vm: &mut Vm, site: &DynamicSite) -> Run<Value> {
    let ty = Type::parse(&site.descriptor).filter(|ty| !matches!(ty, Type::Primitive(_)));
    let ty = ty.filter(|_| site.bootstrap.class.name == "java/lang/invoke/ConstantBootstraps");
    let ty = ty.ok_or_else(|| malformed(site))?;
    let class = ty.class_name().unwrap_or_default();
    match (site.bootstrap.name.as_str(), site.arguments.as_slice()) {
        ("nullConstant", []) => Ok(Value::NULL),
        ("primitiveClass", []) if class == "java/lang/Class" => {
            let row = PRIMITIVES.iter().find(|row| site.name.starts_with(row.1));
            Ok(vm.mirror(vm.program.primitive(row.map(|it| it.0)))?.into())
        }
        ("enumConstant" | "getStaticFinal", []) => static_constant(vm, class, site),
        ("getStaticFinal", [Constant::Class(owner)]) => static_constant(vm, &owner.name, site),
        _ => Err(malformed(site)),
    }
}

fn static_constant(vm: &mut Vm, owner: &str, site: &DynamicSite) -> Run<Value> {
    let field = FieldRef::new(owner, &site.name, &site.descriptor);
    let field = vm.program.field(vm.program.resolve_field(&field)?);
    if !field.flags.is_static() {
        return Err(malformed(site));
    }
    let statics = vm.initialise(field.class)?;
    Ok(vm.heap.get(statics.field(field.offset)))
}
