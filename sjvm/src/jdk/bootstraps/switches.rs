//! Switches on patterns and on enums.

use program::{Constant, DynamicSite, STRING};
use solver::{Relation, Sort};

use super::malformed;
use crate::{Reason, Ref, Run, Value, Vm};

/// The position of the first label that matches, from a given one on.
pub fn select<'p>(vm: &mut Vm<'p>, site: &'p DynamicSite, arguments: &[Value]) -> Run<Value> {
    let &[target, restart] = arguments else {
        return Err(malformed(site));
    };
    if !site.descriptor.starts_with("(L") && !site.descriptor.starts_with("([") {
        return Err(Reason::Unsupported.stop("patterns on primitives"));
    }
    let Some(target) = vm.object(target) else {
        return Ok((-1).into());
    };
    for (at, label) in site
        .arguments
        .iter()
        .enumerate()
        .skip(vm.pin(restart) as usize)
    {
        if matches(vm, site, target, label)? {
            return Ok((at as i32).into());
        }
    }
    Ok((site.arguments.len() as i32).into())
}

fn matches<'p>(vm: &mut Vm<'p>, site: &DynamicSite, target: Ref, label: &'p Constant) -> Run<bool> {
    let (value, expected) = match label {
        Constant::Class(class) => {
            return Ok(vm.is_instance(target, vm.program.resolve_class(class)?));
        }
        Constant::String(name) if site.bootstrap.name == "enumSwitch" => {
            vm.cast(target.into(), vm.program.load("java/lang/Enum")?)?;
            return is_named(vm, target, name);
        }
        Constant::String(_) => {
            let label = vm.constant(label)?;
            (
                vm.invoke(
                    STRING,
                    "equals(Ljava/lang/Object;)Z",
                    &[label, target.into()],
                )?,
                true.into(),
            )
        }
        &Constant::Number(Sort::Int, bits) => match vm.unboxed(target) {
            Some((ty, value)) if ty.sort() == Sort::Int => (value, Value::concrete(bits)),
            _ => return Ok(false),
        },
        // This is `EnumDesc.of(ClassDesc.of(class), name)`.
        Constant::Dynamic(label) => {
            let [_, Constant::Dynamic(class), Constant::String(name)] = label.arguments.as_slice()
            else {
                return Err(malformed(site));
            };
            let [_, Constant::String(class)] = class.arguments.as_slice() else {
                return Err(malformed(site));
            };
            let class = vm
                .program
                .load(&String::from_utf16_lossy(class).replace('.', "/"))?;
            return Ok(vm.is_instance(target, class) && is_named(vm, target, name)?);
        }
        _ => return Err(malformed(site)),
    };
    Ok(vm.check(Relation::Eq, Sort::Int, value, expected))
}

fn is_named(vm: &mut Vm, constant: Ref, name: &[u16]) -> Run<bool> {
    let own = vm.invoke(
        "java/lang/Enum",
        "name()Ljava/lang/String;",
        &[constant.into()],
    )?;
    let own = vm.non_null(own)?;
    Ok(vm.string_units(own)? == name)
}
