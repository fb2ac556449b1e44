//! Runs a handle. Each form passes on what is left to do, so no Rust frame waits for Java code.

use std::sync::Arc;

use program::OBJECT;

use super::handle::{Form, Handle};
use super::types::{converted, is_void, misuse, require};
use crate::machine::native::Reply;
use crate::{Run, Stop, Value, Vm};

/// What is left to do with the result of a handle.
pub type Then = Arc<dyn Fn(&mut Vm, Run<Value>) -> Run<Reply> + Send + Sync>;

/// Unwraps a result, or else hands its failure to the continuation.
macro_rules! or_fail {
    ($vm:ident, $then:ident, $result:expr) => {
        match $result {
            Ok(value) => value,
            Err(stop) => return $then($vm, Err(stop)),
        }
    };
}

/// `args` are of the handle's own types.
pub fn run(vm: &mut Vm, handle: Handle, args: Vec<Value>, then: Then) -> Run<Reply> {
    match handle.form {
        Form::Call | Form::CallExactly => {
            let class = vm.class_argument(handle.parts[0])?;
            let method = vm.program.class(class).methods[handle.position];
            if handle.form == Form::Call {
                return vm.invoke_then(method, &args, move |vm, it| then(vm, it));
            }
            or_fail!(vm, then, vm.non_null(args[0]));
            vm.call_then(method, &args, move |vm, it| then(vm, it))
        }
        Form::Convert => convert(vm, &handle, &args, then),
        Form::Rearrange => {
            let (target, sources) = (handle.part(vm, 0)?, vm.elements(handle.parts[1])?);
            let args = sources.iter().map(|it| args[it.bits as usize]).collect();
            run(vm, target, args, then)
        }
        Form::Collect => collect(vm, &handle, args, then),
        Form::Spread => {
            let target = handle.part(vm, 0)?;
            let (fixed, array) = args.split_at(handle.position);
            require(vm.object(array[0]).is_some())?;
            let args = [fixed, &vm.elements(array[0])?].concat();
            if args.len() != target.ty.parameters.len() {
                let stop = vm.raise_vaguely("java/lang/IllegalArgumentException");
                return then(vm, Err(stop));
            }
            run(vm, target, args, then)
        }
        Form::Guard => {
            let test = handle.part(vm, 0)?;
            let tested = args[..test.ty.parameters.len()].to_vec();
            let choose: Then = Arc::new(move |vm, holds| {
                let holds = or_fail!(vm, then, holds);
                let side = if vm.pin(holds) != 0 { 1 } else { 2 };
                let side = handle.part(vm, side)?;
                run(vm, side, args.clone(), then.clone())
            });
            run(vm, test, tested, choose)
        }
        Form::Catch => catch(vm, &handle, args, then),
        _ => {
            let result = compute(vm, &handle, &args);
            then(vm, result)
        }
    }
}

fn convert(vm: &mut Vm, handle: &Handle, args: &[Value], then: Then) -> Run<Reply> {
    let target = handle.part(vm, 0)?;
    let types = handle.ty.parameters.iter().zip(&target.ty.parameters);
    let args = (args.iter().zip(types)).map(|(&it, (&from, &to))| converted(vm, it, from, to));
    let args = or_fail!(vm, then, args.collect::<Run<Vec<_>>>());
    let (from, to) = (target.ty.result, handle.ty.result);
    let finish: Then = Arc::new(move |vm, result| {
        let result = result.and_then(|it| converted(vm, it, from, to));
        then(vm, result)
    });
    run(vm, target, args, finish)
}

fn collect(vm: &mut Vm, handle: &Handle, mut args: Vec<Value>, then: Then) -> Run<Reply> {
    let (target, filter, at) = (handle.part(vm, 0)?, handle.part(vm, 1)?, handle.position);
    let taken = args.drain(at..at + filter.ty.parameters.len()).collect();
    let has_result = !is_void(vm, filter.ty.result);
    let finish: Then = Arc::new(move |vm, result| {
        let result = or_fail!(vm, then, result);
        let mut args = args.clone();
        args.splice(at..at, has_result.then_some(result));
        run(vm, target.clone(), args, then.clone())
    });
    run(vm, filter, taken, finish)
}

fn catch(vm: &mut Vm, handle: &Handle, args: Vec<Value>, then: Then) -> Run<Reply> {
    let (target, handler) = (handle.part(vm, 0)?, handle.part(vm, 1)?);
    let caught = vm.class_argument(handle.parts[2])?;
    let passed = args[..handler.ty.parameters.len() - 1].to_vec();
    let finish: Then = Arc::new(move |vm, result| match result {
        Err(Stop::Throw(exception)) if vm.is_instance(exception, caught) => {
            let args = [&[exception.into()], &passed[..]].concat();
            run(vm, handler.clone(), args, then.clone())
        }
        result => then(vm, result),
    });
    run(vm, target, args, finish)
}

/// The forms that call nothing.
fn compute(vm: &mut Vm, handle: &Handle, args: &[Value]) -> Run<Value> {
    let ty = &handle.ty;
    match handle.form {
        Form::Get | Form::Set => {
            let class = vm.class_argument(handle.parts[0])?;
            let field = vm
                .program
                .field(vm.program.class(class).fields[handle.position]);
            let holder = match field.flags.is_static() {
                true => vm.initialise(class)?,
                false => vm.non_null(args[0])?,
            };
            if handle.form == Form::Set {
                vm.heap
                    .set(holder.field(field.offset), args[args.len() - 1]);
                return Ok(Value::VOID);
            }
            Ok(vm.heap.get(holder.field(field.offset)))
        }
        Form::Constant if handle.parts.is_empty() => Ok(Value::VOID),
        Form::Constant => converted(vm, handle.parts[0], vm.program.load(OBJECT)?, ty.result),
        Form::Identity => Ok(args[0]),
        Form::Throw => Err(Stop::Throw(vm.non_null(args[0])?)),
        Form::NewArray => vm.filled_array(ty.result, args),
        Form::GetElement => vm.array_load(vm.primitive_of(ty.result), args[0], args[1]),
        Form::SetElement => {
            let element = vm.primitive_of(ty.parameters[2]);
            (vm.array_store(element, args[0], args[1], args[2])).map(|()| Value::VOID)
        }
        Form::Length => vm.non_null(args[0]).map(|it| vm.heap.length(it)),
        _ => Err(misuse()),
    }
}
