//! Handles for methods, constructors and fields.

use program::{ClassId, Field, Flags, Method, OBJECT, Shape};

use super::combinators::{insert, stored};
use super::handle::{Form, Handle};
use super::types::{Signature, misuse, require};
use crate::jdk::Table;
use crate::jdk::java_lang::class::optional;
use crate::jdk::java_lang::reflect::{reflected_field, reflected_method};
use crate::{Run, Stop, Value, Vm};

/// The oldest JDK on which a suite runs.
const OLDEST_RELEASE: u16 = 11;

pub fn register(table: &mut Table) {
    (table.class("java/lang/invoke/MethodHandles$Lookup"))
        .add(
            "findVirtual findStatic findSpecial",
            stored!(|vm, args| {
                let (class, name) = (vm.class_argument(args[1])?, vm.text(args[2])?);
                let method = find_method(vm, class, &name, args[3])?;
                if method.flags.is_static() != (vm.running().name == "findStatic") {
                    return Err(illegal_access(vm));
                }
                of_method(vm, Some(args[0]), class, method, args.get(4).copied())
            }),
        )
        .add(
            "findConstructor",
            stored!(|vm, args| {
                let class = vm.class_argument(args[1])?;
                let method = find_method(vm, class, "<init>", args[2])?;
                of_method(vm, Some(args[0]), class, method, None)
            }),
        )
        .add(
            "bind",
            stored!(|vm, args| {
                let (receiver, name) = (vm.non_null(args[1])?, vm.text(args[2])?);
                let class = vm.heap.class_of(receiver);
                let method = find_method(vm, class, &name, args[3])?;
                require(
                    !method.flags.is_static()
                        && vm.program.class(class).origin != program::Origin::Synthetic,
                )?;
                let unbound = of_method(vm, Some(args[0]), class, method, None)?;
                let mut bound = insert(vm, &unbound, 0, args[1])?;
                bound.is_varargs = unbound.is_varargs;
                Ok(bound)
            }),
        )
        .add(
            "unreflect unreflectSpecial unreflectConstructor",
            stored!(|vm, args| {
                let method = reflected_method(vm, args[1])?;
                let lookup = unless_accessible(vm, args)?.or(args.get(2).map(|_| args[0]));
                of_method(vm, lookup, method.class, method, args.get(2).copied())
            }),
        )
        .add(
            "findGetter findSetter findStaticGetter findStaticSetter",
            stored!(find_field),
        )
        .add(
            "unreflectGetter unreflectSetter",
            stored!(|vm, args| {
                let (field, lookup) = (reflected_field(vm, args[1])?, unless_accessible(vm, args)?);
                of_field(vm, lookup, field.class, field)
            }),
        );
}

fn illegal_access(vm: &mut Vm) -> Stop {
    vm.raise_vaguely("java/lang/IllegalAccessException")
}

/// The lookup, unless `setAccessible` has lifted the checks on the member.
fn unless_accessible(vm: &mut Vm, args: &[Value]) -> Run<Option<Value>> {
    let is_accessible = vm.field_of(args[1], "override")?;
    Ok((vm.pin(is_accessible) == 0).then_some(args[0]))
}

/// Whether the JDK looks a member up for its own use, and not through reflection for other code.
fn is_internal(vm: &Vm) -> bool {
    (vm.caller()).is_some_and(|it| vm.is_jdk(it.class) && !it.name.starts_with("invoke"))
}

/// Code tells releases apart by the members that the JDK's classes have.
fn note_release(vm: &mut Vm, class: ClassId, is_in_oldest: bool) {
    if vm.is_jdk(class) && !is_in_oldest && !is_internal(vm) {
        vm.decide_unstably();
    }
}

fn find_method<'p>(vm: &mut Vm<'p>, class: ClassId, name: &str, ty: Value) -> Run<&'p Method> {
    let (program, descriptor) = (vm.program, Signature::read(vm, ty)?.descriptor(vm));
    let loaded = program.class(class);
    require(loaded.shape == Shape::Instance && loaded.package() != "java/lang/invoke")?;
    let found = match name.starts_with('<') {
        true => (program.declared_method(class, name, &descriptor))
            .filter(|_| vm.running().name == "findConstructor"),
        false => (program.find_method(class, name, &descriptor)).map(|it| program.method(it)),
    };
    let is_in_oldest = found.is_some_and(|it| program.has_method_in(OLDEST_RELEASE, it));
    note_release(vm, class, is_in_oldest);
    found.ok_or_else(|| vm.raise_vaguely("java/lang/NoSuchMethodException"))
}

fn find_field(vm: &mut Vm, args: &[Value]) -> Run<Handle> {
    let (program, class, name) = (vm.program, vm.class_argument(args[1])?, vm.text(args[2])?);
    let descriptor = program.class(vm.class_argument(args[3])?).descriptor();
    let found = program.find_field(class, &name).map(|it| program.field(it));
    let found = found.filter(|it| it.descriptor == descriptor);
    let is_in_oldest = found.is_some() && program.has_member_in(OLDEST_RELEASE, class, &name);
    note_release(vm, class, is_in_oldest);
    let field = found.ok_or_else(|| vm.raise_vaguely("java/lang/NoSuchFieldException"))?;
    if field.flags.is_static() != vm.running().name.contains("Static") {
        return Err(illegal_access(vm));
    }
    of_field(vm, Some(args[0]), class, field)
}

/// Throws unless the lookup may use a member of `owner` that it names through `class`. Returns the
/// class of its receivers, which is narrower for a protected member of another package.
fn check_access(
    vm: &mut Vm,
    lookup: Option<Value>,
    (class, owner): (ClassId, ClassId),
    flags: Flags,
) -> Run<ClassId> {
    let Some(lookup) = lookup else {
        return Ok(class);
    };
    let (program, from) = (vm.program, vm.field_of(lookup, "lookupClass")?);
    let from = program.class(vm.class_argument(from)?);
    // The public lookup is that of `Object`.
    let is_public_only = from.name == OBJECT;
    let is_open = |it: ClassId| !is_public_only && program.class(it).package() == from.package();
    // Whether the JDK opens its own classes depends on its release and its flags.
    let is_api = program::starts_with_any("java/ javax/ org/", &program.class(class).name);
    let breaks_in = !is_public_only && vm.is_jdk(from.id) || vm.is_jdk(class) && !is_api;
    require(!breaks_in || is_internal(vm))?;
    let is_inherited =
        flags.is_protected() && !is_public_only && program.is_subtype(from.id, owner);
    let is_allowed = match flags.is_private() {
        true => !is_public_only && program.nest_host(from.id) == program.nest_host(owner),
        false => flags.is_public() || is_open(owner),
    };
    match program.class(class).flags.is_public() || is_open(class) {
        true if is_allowed => Ok(class),
        true if is_inherited => require(program.is_subtype(from.id, class)).map(|()| from.id),
        _ => Err(illegal_access(vm)),
    }
}

/// With a `special` caller, the call does not look for an override.
fn of_method(
    vm: &mut Vm,
    lookup: Option<Value>,
    class: ClassId,
    method: &Method,
    special: Option<Value>,
) -> Run<Handle> {
    let program = vm.program;
    require(program.class(method.class).package() != "java/lang/invoke")?;
    let mut receiver = check_access(vm, lookup, (class, method.class), method.flags)?;
    if let Some((caller, lookup)) = special.zip(lookup) {
        let own = vm.field_of(lookup, "lookupClass")?;
        receiver = vm.class_argument(caller)?;
        let loaded = program.class(receiver);
        let is_direct = receiver == class
            || loaded.superclass == Some(class)
            || loaded.interfaces.contains(&class);
        require(vm.class_argument(own)? == receiver && is_direct && method.takes_receiver())?;
    }
    let mut ty = Signature::parse(vm, &method.descriptor)?;
    if method.is_constructor() {
        let flags = program.class(class).flags;
        require(receiver == class && !flags.is_abstract() && !flags.is_enum())?;
        ty.result = class;
    } else if !method.flags.is_static() {
        ty.parameters.insert(0, receiver);
    }
    let form = special.map_or(Form::Call, |_| Form::CallExactly);
    let mut handle = Handle::new(form, ty, vec![optional(vm, Some(method.class))?]);
    handle.is_varargs = method.flags.is_varargs();
    Ok(handle.at(method.position))
}

fn of_field(vm: &mut Vm, lookup: Option<Value>, class: ClassId, field: &Field) -> Run<Handle> {
    let (program, is_setter) = (vm.program, vm.running().name.ends_with("Setter"));
    let receiver = check_access(vm, lookup, (class, field.class), field.flags)?;
    let owner = program.class(field.class);
    let is_locked =
        lookup.is_some() || field.flags.is_static() || owner.record_components().is_some();
    if is_setter && field.flags.is_final() && is_locked {
        return Err(illegal_access(vm));
    }
    let value = program.load_type(&field.erased_type())?;
    let mut parameters = Vec::from_iter((!field.flags.is_static()).then_some(receiver));
    parameters.extend(is_setter.then_some(value));
    let (form, result) = match is_setter {
        true => (Form::Set, program.primitive(None)),
        false => (Form::Get, value),
    };
    let position = owner.fields.iter().position(|&it| it == field.id);
    let parts = vec![optional(vm, Some(field.class))?];
    let handle = Handle::new(form, Signature::new(result, parameters), parts);
    Ok(handle.at(position.ok_or_else(misuse)?))
}
