//! Handles that are made from other handles, or from nothing.

use std::iter::{chain, repeat_n, zip};

use program::{ClassId, OBJECT};
use solver::Primitive;

use super::handle::{Form, Handle, METHOD_HANDLE};
use super::types::{
    Signature, can_convert, classes, converted, is_void, misuse, require, wrong_type,
};
use crate::jdk::Table;
use crate::jdk::java_lang::class::illegal_argument;
use crate::{Run, Value, Vm};

/// Makes a native of a function that gives a [`Handle`].
macro_rules! stored {
    ($make:expr) => {
        |vm, args| {
            let make: fn(&mut Vm, &[Value]) -> Run<Handle> = $make;
            make(vm, args)?.store(vm)
        }
    };
}
pub(super) use stored;

pub fn register(table: &mut Table) {
    (table.class(METHOD_HANDLE))
        .add("asType", |vm, args| {
            let (handle, ty) = (Handle::read(vm, args[0])?, Signature::read(vm, args[1])?);
            match handle.ty == ty {
                true => Ok(args[0]),
                false => as_type(vm, &handle, ty)?.store(vm),
            }
        })
        .add("isVarargsCollector", |vm, args| {
            Ok(Handle::read(vm, args[0])?.is_varargs.into())
        })
        .add(
            "asFixedArity asVarargsCollector withVarargs",
            stored!(with_arity),
        )
        .add("bindTo", stored!(bind_to))
        .add(
            "asSpreader(Ljava/lang/Class;I)Ljava/lang/invoke/MethodHandle;",
            stored!(as_spreader),
        )
        .add(
            "asCollector(Ljava/lang/Class;I)Ljava/lang/invoke/MethodHandle;",
            stored!(|vm, args| {
                let (target, array) = (Handle::read(vm, args[0])?, vm.class_argument(args[1])?);
                let count = position(vm, args[2], u8::MAX.into())?;
                as_collector(vm, &target, array, count)
            }),
        );
    (table.class("java/lang/invoke/MethodHandles"))
        .add(
            "identity",
            stored!(|vm, args| {
                let ty = value_type(vm, args[0])?;
                Ok(Handle::new(
                    Form::Identity,
                    Signature::new(ty, vec![ty]),
                    Vec::new(),
                ))
            }),
        )
        .add(
            "constant",
            stored!(|vm, args| {
                let ty = value_type(vm, args[0])?;
                constant(vm, ty, args[1])
            }),
        )
        .add(
            "empty",
            stored!(|vm, args| {
                Ok(Handle::new(
                    Form::Constant,
                    Signature::read(vm, args[0])?,
                    Vec::new(),
                ))
            }),
        )
        .add(
            "throwException",
            stored!(|vm, args| {
                let (result, thrown) = (vm.class_argument(args[0])?, vm.class_argument(args[1])?);
                require(vm.program.extends(thrown, "java/lang/Throwable"))?;
                Ok(Handle::new(
                    Form::Throw,
                    Signature::new(result, vec![thrown]),
                    Vec::new(),
                ))
            }),
        )
        .add(
            "arrayElementGetter arrayElementSetter arrayLength",
            stored!(of_array),
        )
        .add("insertArguments", stored!(insert_arguments))
        .add("dropArguments", stored!(drop_arguments))
        .add("permuteArguments", stored!(permute_arguments))
        .add("filterArguments", stored!(filter_arguments))
        .add(
            "filterReturnValue",
            stored!(|vm, args| {
                let (target, filter) = (Handle::read(vm, args[0])?, Handle::read(vm, args[1])?);
                require(filter.ty.parameters.len() == usize::from(!is_void(vm, target.ty.result)))?;
                collect(vm, &filter, 0, &target)
            }),
        )
        .add(
            "collectArguments",
            stored!(|vm, args| {
                let (target, filter) = (Handle::read(vm, args[0])?, Handle::read(vm, args[2])?);
                let at = position(vm, args[1], target.ty.parameters.len())?;
                collect(vm, &target, at, &filter)
            }),
        )
        .add("foldArguments", stored!(fold_arguments))
        .add("guardWithTest", stored!(guard_with_test))
        .add("catchException", stored!(catch_exception));
}

fn position(vm: &mut Vm, value: Value, last: usize) -> Run<usize> {
    let position = usize::try_from(vm.pin_int(value)).ok();
    position.filter(|&it| it <= last).ok_or_else(misuse)
}

fn value_type(vm: &mut Vm, mirror: Value) -> Run<ClassId> {
    let class = vm.class_argument(mirror)?;
    require(!is_void(vm, class)).map(|()| class)
}

pub fn as_type(vm: &mut Vm, handle: &Handle, ty: Signature) -> Run<Handle> {
    let (own, given) = (&handle.ty.parameters, &ty.parameters);
    if let Some(&array) = own.last().filter(|_| handle.is_varargs)
        && !(given.len() == own.len() && vm.program.is_subtype(given[own.len() - 1], array))
    {
        let count = (given.len() + 1).checked_sub(own.len());
        let count = count.ok_or_else(|| wrong_type(vm))?;
        let collector = as_collector(vm, handle, array, count)?;
        return convert(vm, &collector, ty);
    }
    convert(vm, handle, ty)
}

fn convert(vm: &mut Vm, handle: &Handle, ty: Signature) -> Run<Handle> {
    let (own, given) = (&handle.ty.parameters, &ty.parameters);
    if handle.ty == ty {
        return Ok(handle.clone());
    }
    let fits = own.len() == given.len()
        && zip(given, own).all(|(&from, &to)| can_convert(vm, from, to))
        && can_convert(vm, handle.ty.result, ty.result);
    match fits {
        true => Handle::over(vm, Form::Convert, ty, &[handle]),
        false => Err(wrong_type(vm)),
    }
}

fn with_arity(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let mut handle = Handle::read(vm, args[0])?;
    let last = handle.ty.parameters.last().copied();
    handle.is_varargs = match vm.running().name.as_str() {
        "asFixedArity" => false,
        "withVarargs" => vm.pin(args[1]) != 0,
        _ => require(last == Some(vm.class_argument(args[1])?)).map(|()| true)?,
    };
    require(!handle.is_varargs || last.is_some_and(|it| vm.element_class(it).is_some()))?;
    Ok(handle)
}

/// Has a filter make the target's argument at a position, from arguments that take its place.
fn collect(vm: &mut Vm, target: &Handle, at: usize, filter: &Handle) -> Run<Handle> {
    let mut ty = target.ty.clone();
    let replaced = usize::from(!is_void(vm, filter.ty.result));
    require(replaced == 0 || ty.parameters.get(at) == Some(&filter.ty.result))?;
    (ty.parameters).splice(at..at + replaced, filter.ty.parameters.clone());
    Ok(Handle::over(vm, Form::Collect, ty, &[target, filter])?.at(at))
}

/// `sources` says where among the parameters of `ty` each of the target's arguments comes from.
fn rearrange(vm: &mut Vm, target: &Handle, ty: Signature, sources: &[usize]) -> Run<Handle> {
    let taken = sources.iter().map(|&it| ty.parameters.get(it));
    require(ty.result == target.ty.result && taken.eq(target.ty.parameters.iter().map(Some)))?;
    let sources = Vec::from_iter(sources.iter().map(|&it| Value::from(it as i32)));
    let mut handle = Handle::over(vm, Form::Rearrange, ty, &[target])?;
    handle
        .parts
        .push(vm.filled_array(vm.program.load("[I")?, &sources)?);
    Ok(handle)
}

fn constant(vm: &mut Vm, ty: ClassId, value: Value) -> Run<Handle> {
    let tried = converted(vm, value, vm.program.load(OBJECT)?, ty);
    require(tried.is_ok() || vm.primitive_of(ty).is_none())?;
    tried.map(|_| Handle::new(Form::Constant, Signature::new(ty, Vec::new()), vec![value]))
}

pub fn insert(vm: &mut Vm, target: &Handle, at: usize, value: Value) -> Run<Handle> {
    let &ty = target.ty.parameters.get(at).ok_or_else(misuse)?;
    let constant = constant(vm, ty, value)?;
    collect(vm, target, at, &constant)
}

fn bind_to(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let target = Handle::read(vm, args[0])?;
    match target.ty.parameters.first() {
        Some(&first) if vm.primitive_of(first).is_none() => insert(vm, &target, 0, args[1]),
        _ => Err(illegal_argument(vm)),
    }
}

fn insert_arguments(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let target = Handle::read(vm, args[0])?;
    let at = position(vm, args[1], target.ty.parameters.len())?;
    (vm.elements(args[2])?.into_iter()).try_fold(target, |it, value| insert(vm, &it, at, value))
}

fn drop_arguments(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (target, mut dropped) = (Handle::read(vm, args[0])?, args[2]);
    if vm.running().descriptor.contains("Ljava/util/List;") {
        dropped = vm.invoke("java/util/List", "toArray()[Ljava/lang/Object;", &[dropped])?;
    }
    let (dropped, count) = (classes(vm, dropped)?, target.ty.parameters.len());
    require(!dropped.iter().any(|&it| is_void(vm, it)))?;
    let (at, mut ty) = (position(vm, args[1], count)?, target.ty.clone());
    let sources = Vec::from_iter(chain(0..at, at + dropped.len()..count + dropped.len()));
    ty.parameters.splice(at..at, dropped);
    rearrange(vm, &target, ty, &sources)
}

fn permute_arguments(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (target, ty) = (Handle::read(vm, args[0])?, Signature::read(vm, args[1])?);
    let sources = vm.elements(args[2])?.into_iter();
    let sources = Vec::from_iter(sources.map(|it| vm.pin(it) as usize));
    rearrange(vm, &target, ty, &sources)
}

fn filter_arguments(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let mut handle = Handle::read(vm, args[0])?;
    let first = position(vm, args[1], handle.ty.parameters.len())?;
    // The outermost filter runs first, and that must be the leftmost.
    for (at, filter) in vm.elements(args[2])?.into_iter().enumerate().rev() {
        if vm.object(filter).is_some() {
            let filter = Handle::read(vm, filter)?;
            require(filter.ty.parameters.len() == 1 && !is_void(vm, filter.ty.result))?;
            handle = collect(vm, &handle, first + at, &filter)?;
        }
    }
    Ok(handle)
}

fn fold_arguments(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (target, combiner) = (
        Handle::read(vm, args[0])?,
        Handle::read(vm, args[args.len() - 1])?,
    );
    let at = match *args {
        [_, at, _] => position(vm, at, target.ty.parameters.len())?,
        _ => 0,
    };
    let collected = collect(vm, &target, at, &combiner)?;
    // The combiner's arguments go to the target as well.
    let (mut ty, end) = (collected.ty.clone(), at + combiner.ty.parameters.len());
    ty.parameters.drain(at..end);
    let sources = Vec::from_iter(chain(0..end, at..ty.parameters.len()));
    rearrange(vm, &collected, ty, &sources)
}

fn guard_with_test(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (test, target) = (Handle::read(vm, args[0])?, Handle::read(vm, args[1])?);
    let fallback = Handle::read(vm, args[2])?;
    require(
        vm.primitive_of(test.ty.result) == Some(Primitive::Boolean)
            && target.ty == fallback.ty
            && target.ty.parameters.starts_with(&test.ty.parameters),
    )?;
    Handle::over(
        vm,
        Form::Guard,
        target.ty.clone(),
        &[&test, &target, &fallback],
    )
}

fn catch_exception(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (target, handler) = (Handle::read(vm, args[0])?, Handle::read(vm, args[2])?);
    let caught = vm.class_argument(args[1])?;
    let (&taken, passed) = handler.ty.parameters.split_first().ok_or_else(misuse)?;
    require(
        vm.program.extends(caught, "java/lang/Throwable")
            && vm.program.is_subtype(caught, taken)
            && handler.ty.result == target.ty.result
            && target.ty.parameters.starts_with(passed),
    )?;
    let mut handle = Handle::over(vm, Form::Catch, target.ty.clone(), &[&target, &handler])?;
    handle.parts.push(args[1]);
    Ok(handle)
}

fn as_collector(vm: &mut Vm, target: &Handle, array: ClassId, count: usize) -> Run<Handle> {
    let element = vm.element_class(array).ok_or_else(misuse)?;
    let mut ty = target.ty.clone();
    let last = ty.parameters.pop().ok_or_else(misuse)?;
    require(vm.program.is_subtype(array, last))?;
    let at = ty.parameters.len();
    ty.parameters.push(array);
    let target = convert(vm, target, ty)?;
    let maker = Signature::new(array, vec![element; count]);
    collect(
        vm,
        &target,
        at,
        &Handle::new(Form::NewArray, maker, Vec::new()),
    )
}

fn as_spreader(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (target, array) = (Handle::read(vm, args[0])?, vm.class_argument(args[1])?);
    let element = vm.element_class(array).ok_or_else(misuse)?;
    let count = position(vm, args[2], target.ty.parameters.len())?;
    let fixed = &target.ty.parameters[..target.ty.parameters.len() - count];
    let ending_in = |class, count| {
        let parameters = chain(fixed.iter().copied(), repeat_n(class, count));
        Signature::new(target.ty.result, parameters.collect())
    };
    let spread = convert(vm, &target, ending_in(element, count))?;
    Ok(Handle::over(vm, Form::Spread, ending_in(array, 1), &[&spread])?.at(fixed.len()))
}

fn of_array(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (program, array) = (vm.program, vm.class_argument(args[0])?);
    let element = vm
        .element_class(array)
        .ok_or_else(|| illegal_argument(vm))?;
    let (int, void) = (
        program.primitive(Some(Primitive::Int)),
        program.primitive(None),
    );
    let (form, result, parameters) = match vm.running().name.as_str() {
        "arrayElementGetter" => (Form::GetElement, element, vec![array, int]),
        "arrayElementSetter" => (Form::SetElement, void, vec![array, int, element]),
        _ => (Form::Length, int, vec![array]),
    };
    Ok(Handle::new(
        form,
        Signature::new(result, parameters),
        Vec::new(),
    ))
}
