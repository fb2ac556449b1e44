//! Fields, methods and constructors as objects.

use program::{ClassId, Field, Method, Type};

use super::class::{
    assign, convert, getter_type, illegal_argument, mirrors, named_primitive, optional,
    optional_text, this,
};
use crate::jdk::{Table, nothing, unsupported};
use crate::machine::native::Reply;
use crate::{Reason, Ref, Run, Stop, Value, Vm};

const FIELD: &str = "java/lang/reflect/Field";
const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const RECORD_COMPONENT: &str = "java/lang/reflect/RecordComponent";
const TARGET_EXCEPTION: &str = "java/lang/reflect/InvocationTargetException";
/// No constructor has an accessor here, so that field holds the class to make, if it is another.
const MADE_CLASS: &str = "constructorAccessor";

pub fn register(table: &mut Table) {
    (table.class("java/lang/Class"))
        .add("getDeclaredFields0", declared_fields)
        .add("getDeclaredMethods0", |vm, args| {
            declared_methods(vm, args, METHOD)
        })
        .add("getDeclaredConstructors0", |vm, args| {
            declared_methods(vm, args, CONSTRUCTOR)
        })
        .add("getDeclaredClasses0", |vm, args| {
            let class = this(vm, args)?;
            let inner = vm.program.load_all(&class.attributes.inner_classes);
            let members = inner.filter(|&it| vm.program.outer_class(it) == Some(class.id));
            mirrors(vm, &members.collect::<Vec<_>>())
        })
        .add("getGenericSignature0", |vm, args| {
            let signature = this(vm, args)?.attributes.signature.as_deref();
            optional_text(vm, signature)
        })
        .add("getNestHost0", |vm, args| {
            let class = this(vm, args)?.id;
            optional(vm, Some(vm.program.nest_host(class)))
        })
        .add("isRecord0", |vm, args| {
            Ok(this(vm, args)?.record_components().is_some().into())
        })
        .add("getRecordComponents0", record_components)
        .add("getPermittedSubclasses0", |vm, args| {
            match &this(vm, args)?.attributes.permitted_subclasses[..] {
                [] => Ok(Value::NULL),
                names => named_classes(vm, names),
            }
        })
        .add("getClassAccessFlagsRaw0", |vm, args| {
            Ok(this(vm, args)?.flags.0.into())
        })
        .add("getClassFileVersion0", |vm, args| {
            Ok((this(vm, args)?.attributes.release + 44).into())
        })
        .add("getRawTypeAnnotations", unsupported);
    (table.class("jdk/internal/reflect/Reflection"))
        .add("getCallerClass", |vm, _| {
            let caller = vm.stack().nth(2).map(|(method, _)| method.class);
            optional(vm, caller)
        })
        .add("getClassAccessFlags", |vm, args| {
            Ok(this(vm, args)?.flags.0.into())
        })
        .add("areNestMates", |vm, args| {
            let (a, b) = (vm.class_argument(args[0])?, vm.class_argument(args[1])?);
            Ok((vm.program.nest_host(a) == vm.program.nest_host(b)).into())
        });
    (table.class("java/lang/reflect/AccessibleObject")).add("logIfOpenedForIllegalAccess", nothing);
    (table.class("java/lang/reflect/Executable"))
        .add("getParameters0 getTypeAnnotationBytes0", unsupported);
    table.class(FIELD).others(|method| {
        let takes_object =
            method.flags.is_public() && method.descriptor.starts_with("(Ljava/lang/Object;");
        (takes_object && method.name != "equals").then_some(access_field)
    });
    (table.class(METHOD)).calling("invoke", |vm, args| {
        let method = reflected_method(vm, args[0])?;
        let receiver = check_access(vm, args[0], args[1])?;
        invoke(vm, method, receiver, args[2])
    });
    (table.class(CONSTRUCTOR)).calling("newInstance newInstanceWithCaller", |vm, args| {
        let method = reflected_method(vm, args[0])?;
        let (class, constructor) = (vm.program.class(method.class), vm.non_null(args[0])?);
        if let Some(made) = vm.field(constructor, MADE_CLASS)?.as_object() {
            return construct_as(vm, made, method);
        }
        if args.len() == 2 {
            check_member_access(vm, constructor, method.class, Some(method.class))?;
        }
        if class.flags.is_enum() {
            return Err(illegal_argument(vm));
        } else if class.flags.is_abstract() {
            return Err(vm.raise("java/lang/InstantiationException"));
        }
        invoke(vm, method, None, args[1])
    });
}

/// Turns a constructor into one that makes an instance of a subclass, as serialisation needs.
pub fn set_made_class(vm: &mut Vm, constructor: Value, class: Value) -> Run<()> {
    let constructor = vm.non_null(constructor)?;
    vm.set_field(constructor, "override", true)?;
    vm.set_field(constructor, MADE_CLASS, class)
}

fn construct_as(vm: &mut Vm, class: Ref, constructor: &Method) -> Run<Reply> {
    let class = vm.class_argument(class.into())?;
    if constructor.arguments.len() > 1 || !vm.program.is_subtype(class, constructor.class) {
        return unsupported(vm, &[]).map(Reply::Now);
    }
    let object = vm.new_object(class)?.into();
    vm.call_then(constructor.id, &[object], move |vm, result| match result {
        Err(Stop::Throw(cause)) => Err(vm.raise_from(TARGET_EXCEPTION, cause)),
        result => result.map(|_| Reply::Now(object)),
    })
}

fn named_classes(vm: &mut Vm, names: &[String]) -> Run<Value> {
    let classes: Result<Vec<_>, _> = names.iter().map(|name| vm.program.load(name)).collect();
    mirrors(vm, &classes?)
}

fn mirror_of_type(vm: &mut Vm, ty: Option<&Type>) -> Run<Value> {
    let class = ty.map(|it| vm.program.load_type(it)).transpose()?;
    let class = class.unwrap_or_else(|| vm.program.primitive(None));
    Ok(vm.mirror(class)?.into())
}

/// Setting each field costs a step.
fn new_member(vm: &mut Vm, class: &str, fields: &[(&str, Value)]) -> Run<Value> {
    let member = vm.object_with(class, fields)?;
    vm.charge(fields.len()).map(|()| member)
}

fn declared_fields(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (program, class) = (vm.program, this(vm, args)?);
    let mut objects = Vec::new();
    for (slot, field) in (0..).zip(program.fields_of(class.id)) {
        if args[1].bits == 0 || field.flags.is_public() {
            let annotations = program.field_annotations(field);
            let fields = [
                ("clazz", args[0]),
                ("slot", Value::concrete(slot)),
                ("name", vm.literal(&field.name)?.into()),
                ("type", mirror_of_type(vm, Some(&field.erased_type()))?),
                ("modifiers", field.flags.0.into()),
                ("signature", optional_text(vm, field.signature.as_deref())?),
                ("annotations", vm.optional_bytes(annotations)?),
            ];
            objects.push(new_member(vm, FIELD, &fields)?);
        }
    }
    vm.object_array(FIELD, &objects)
}

fn declared_methods(vm: &mut Vm, args: &[Value], kind: &str) -> Run<Value> {
    let (program, class) = (vm.program, this(vm, args)?.id);
    let mut objects = Vec::new();
    for method in program.methods_of(class) {
        let is_wanted =
            method.is_constructor() == (kind == CONSTRUCTOR) && method.name != "<clinit>";
        if is_wanted && (args[1].bits == 0 || method.flags.is_public()) {
            objects.push(method_object(vm, method)?);
        }
    }
    // A real JVM promises no order.
    if vm.settings.world % 2 == 1 {
        objects.reverse();
    }
    vm.object_array(kind, &objects)
}

pub fn method_object(vm: &mut Vm, method: &Method) -> Run<Value> {
    let (program, signature) = (vm.program, method.erased());
    let parameters = signature.parameters.iter().map(|ty| program.load_type(ty));
    let parameters: Result<Vec<_>, _> = parameters.collect();
    let exceptions = program.declared_exceptions(method.id);
    let [annotations, of_parameters, default] = program.method_annotations(method);
    let mut fields = vec![
        ("clazz", optional(vm, Some(method.class))?),
        ("slot", Value::concrete(method.position as u64)),
        ("parameterTypes", mirrors(vm, &parameters?)?),
        ("exceptionTypes", named_classes(vm, &exceptions)?),
        ("modifiers", method.flags.0.into()),
        ("signature", optional_text(vm, method.signature.as_deref())?),
        ("annotations", vm.optional_bytes(annotations)?),
        ("parameterAnnotations", vm.optional_bytes(of_parameters)?),
    ];
    if method.is_constructor() {
        return new_member(vm, CONSTRUCTOR, &fields);
    }
    fields.extend([
        ("name", vm.literal(&method.name)?.into()),
        ("returnType", mirror_of_type(vm, signature.result.as_ref())?),
        ("annotationDefault", vm.optional_bytes(default)?),
    ]);
    new_member(vm, METHOD, &fields)
}

fn record_components(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (program, class) = (vm.program, this(vm, args)?);
    let mut objects = Vec::new();
    for name in class.record_components().unwrap_or_default() {
        let damaged =
            || Reason::MissingClass.stop(format!("{} has no member {name}", class.java_name()));
        let field = program.field(program.find_field(class.id, &name).ok_or_else(damaged)?);
        let accessor = program.declared_method(class.id, &name, &format!("(){}", field.descriptor));
        let accessor = accessor.ok_or_else(damaged);
        let annotations = class.component_annotations(&name);
        let fields = [
            ("clazz", args[0]),
            ("name", vm.literal(&name)?.into()),
            ("type", mirror_of_type(vm, Some(&field.erased_type()))?),
            ("accessor", method_object(vm, accessor?)?),
            ("signature", optional_text(vm, field.signature.as_deref())?),
            ("annotations", vm.optional_bytes(annotations)?),
        ];
        objects.push(new_member(vm, RECORD_COMPONENT, &fields)?);
    }
    vm.object_array(RECORD_COMPONENT, &objects)
}

/// The class that declares a member, and the member's position there.
fn declaration(vm: &mut Vm, member: Value) -> Run<(ClassId, usize)> {
    let member = vm.non_null(member)?;
    let class = vm.class_argument(vm.field(member, "clazz")?)?;
    Ok((class, vm.field(member, "slot")?.bits as usize))
}

pub fn reflected_field<'p>(vm: &mut Vm<'p>, field: Value) -> Run<&'p Field> {
    let (class, slot) = declaration(vm, field)?;
    vm.program
        .fields_of(class)
        .nth(slot)
        .ok_or_else(|| illegal_argument(vm))
}

pub fn reflected_method<'p>(vm: &mut Vm<'p>, method: Value) -> Run<&'p Method> {
    let (class, slot) = declaration(vm, method)?;
    vm.program
        .methods_of(class)
        .nth(slot)
        .ok_or_else(|| illegal_argument(vm))
}

fn check_member_access(
    vm: &mut Vm,
    member: Ref,
    class: ClassId,
    target: Option<ClassId>,
) -> Run<()> {
    let caller = vm.caller().map(|method| method.class);
    if vm.field(member, "override")?.bits == 0 {
        let arguments = [
            optional(vm, Some(caller.unwrap_or(class)))?,
            optional(vm, Some(class))?,
            optional(vm, target)?,
            vm.field(member, "modifiers")?,
        ];
        let ensure = "ensureMemberAccess(Ljava/lang/Class;Ljava/lang/Class;Ljava/lang/Class;I)V";
        vm.invoke("jdk/internal/reflect/Reflection", ensure, &arguments)?;
    }
    Ok(())
}

/// Checks the use of a field or method on a receiver, which is returned unless it is static.
fn check_access(vm: &mut Vm, member: Value, receiver: Value) -> Run<Option<Ref>> {
    let ((class, _), member) = (declaration(vm, member)?, vm.non_null(member)?);
    let is_static = program::Flags(vm.field(member, "modifiers")?.bits as u16).is_static();
    let receiver = (!is_static).then(|| vm.non_null(receiver)).transpose()?;
    check_member_access(vm, member, class, receiver.map(|it| vm.heap.class_of(it)))?;
    if receiver.is_some_and(|receiver| !vm.is_instance(receiver, class)) {
        return Err(illegal_argument(vm));
    }
    Ok(receiver)
}

fn access_field(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let field = reflected_field(vm, args[0])?;
    let holder = match check_access(vm, args[0], args[1])? {
        Some(receiver) => receiver,
        None => vm.initialise(field.class)?,
    };
    let address = holder.field(field.offset);
    let ty = vm.program.load_type(&field.erased_type())?;
    let Some(&value) = args.get(2) else {
        let from = vm.primitive_of(ty);
        let to = getter_type(vm, from)?;
        return convert(vm, vm.heap.get(address), from, to);
    };
    let is_locked = field.flags.is_static()
        || vm.field_of(args[0], "override")?.bits == 0
        || vm.program.class(field.class).record_components().is_some();
    if field.flags.is_final() && is_locked {
        return Err(vm.raise_vaguely("java/lang/IllegalAccessException"));
    }
    let value = assign(vm, value, named_primitive(vm), ty)?;
    vm.heap.set(address, value);
    Ok(Value::VOID)
}

fn invoke(vm: &mut Vm, method: &Method, receiver: Option<Ref>, boxed: Value) -> Run<Reply> {
    let signature = method.erased();
    let boxed = if vm.object(boxed).is_some() {
        vm.elements(boxed)?
    } else {
        Vec::new()
    };
    if boxed.len() != signature.parameters.len() {
        return Err(illegal_argument(vm));
    }
    let mut arguments: Vec<Value> = receiver.into_iter().map(Value::from).collect();
    for (value, ty) in boxed.into_iter().zip(&signature.parameters) {
        arguments.push(assign(vm, value, None, vm.program.load_type(ty)?)?);
    }
    vm.initialise(method.class)?;
    vm.invoke_then(method.id, &arguments, |vm, result| {
        match (result, signature.result) {
            (Ok(value), Some(Type::Primitive(ty))) => vm.boxed(ty, value).map(Reply::Now),
            (Err(Stop::Throw(cause)), _) => Err(vm.raise_from(TARGET_EXCEPTION, cause)),
            (result, _) => result.map(Reply::Now),
        }
    })
}
