//! `Class` and `reflect.Array`.

use program::{Class, ClassId, Flags, OBJECT, Origin, PRIMITIVES, Shape};
use solver::{Primitive, UnaryOp};

use crate::jdk::{Table, nothing};
use crate::machine::native::Reply;
use crate::machine::objects::WITH_MESSAGE;
use crate::{Ref, Run, Stop, Value, Vm};

const SUPER: u16 = 0x20;
const MAX_DIMENSIONS: usize = 255;

pub fn register(table: &mut Table) {
    (table.class("java/lang/Class"))
        .add("desiredAssertionStatus", |vm, args| {
            let is_ours = this(vm, args)?.is_on_class_path();
            Ok((is_ours && !vm.settings.skip_assertions).into())
        })
        .add("getPrimitiveClass", |vm, args| {
            let name = vm.text(args[0])?;
            let primitive = PRIMITIVES.iter().find(|row| row.2 == name).map(|row| row.0);
            Ok(vm.mirror(vm.program.primitive(primitive))?.into())
        })
        .add("getName", |vm, args| {
            let class = this(vm, args)?;
            if is_hidden(class) {
                return Ok(vm.vague_string(&class.java_name())?.into());
            }
            Ok(vm.literal(&class.java_name())?.into())
        })
        .add("isHidden", |vm, args| Ok(is_hidden(this(vm, args)?).into()))
        .add("isInterface", |vm, args| {
            Ok(this(vm, args)?.flags.is_interface().into())
        })
        .add("isArray", |vm, args| {
            Ok(matches!(this(vm, args)?.shape, Shape::Array(_)).into())
        })
        .add("isPrimitive", |vm, args| {
            Ok(matches!(this(vm, args)?.shape, Shape::Primitive(_)).into())
        })
        .add("isInstance", |vm, args| {
            let (class, object) = (this(vm, args)?.id, vm.object(args[1]));
            Ok(object.is_some_and(|it| vm.is_instance(it, class)).into())
        })
        .add("isAssignableFrom", |vm, args| {
            let (class, other) = (this(vm, args)?.id, vm.class_argument(args[1])?);
            Ok(vm.program.is_subtype(other, class).into())
        })
        .add("getSuperclass", |vm, args| {
            let class = this(vm, args)?;
            optional(vm, class.superclass.filter(|_| !class.flags.is_interface()))
        })
        .add("getInterfaces(Z)[Ljava/lang/Class;", |vm, args| {
            let class = this(vm, args)?;
            mirrors(vm, &class.interfaces)
        })
        .add("getModifiers", |vm, args| {
            let class = this(vm, args)?.id;
            Ok(modifiers(vm, class).into())
        })
        .add("getDeclaringClass0", |vm, args| {
            let class = this(vm, args)?.id;
            optional(vm, vm.program.outer_class(class))
        })
        .add("getSimpleBinaryName0", |vm, args| {
            let nesting = this(vm, args)?.attributes.nesting.as_ref();
            optional_text(vm, nesting.and_then(|it| it.simple_name.as_deref()))
        })
        .add("getEnclosingMethod0", enclosing_method)
        .calling("getEnumConstantsShared", enum_constants)
        .add("forName0", for_name)
        .add("getSigners", nothing);
    (table.class("java/lang/reflect/Array"))
        .add("getLength", |vm, args| {
            let (array, _) = array_argument(vm, args[0])?;
            Ok(vm.heap.length(array))
        })
        .add("newArray", |vm, args| new_array(vm, args[0], &args[1..]))
        .add("multiNewArray", |vm, args| {
            let lengths = vm.elements(args[1])?;
            new_array(vm, args[0], &lengths)
        })
        .others(|method| match method.name.get(..3) {
            Some("get") => Some(get_element),
            Some("set") => Some(set_element),
            _ => None,
        });
}

pub fn this<'p>(vm: &mut Vm<'p>, args: &[Value]) -> Run<&'p Class> {
    let class = vm.class_argument(args[0])?;
    Ok(vm.program.class(class))
}

/// A real JVM names such classes differently in each run.
fn is_hidden(class: &Class) -> bool {
    class.origin == Origin::Synthetic && class.shape == Shape::Instance
}

pub fn optional(vm: &mut Vm, class: Option<ClassId>) -> Run<Value> {
    Ok(class.map(|class| vm.mirror(class)).transpose()?.into())
}

pub fn optional_text(vm: &mut Vm, text: Option<&str>) -> Run<Value> {
    Ok(text.map(|text| vm.literal(text)).transpose()?.into())
}

pub fn mirrors(vm: &mut Vm, classes: &[ClassId]) -> Run<Value> {
    let mirrors = classes.iter().map(|&class| optional(vm, Some(class)));
    let mirrors = mirrors.collect::<Run<Vec<_>>>()?;
    vm.object_array("java/lang/Class", &mirrors)
}

fn modifiers(vm: &Vm, class: ClassId) -> u16 {
    const ACCESS: u16 = Flags::PUBLIC | Flags::PRIVATE | Flags::PROTECTED;
    match vm.element_class(class) {
        Some(element) => modifiers(vm, element) & ACCESS | Flags::FINAL | Flags::ABSTRACT,
        None => vm.program.class(class).source_flags().0 & !SUPER,
    }
}

fn enclosing_method(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let class = this(vm, args)?;
    let Some(enclosing) = &class.attributes.enclosing else {
        return Ok(Value::NULL);
    };
    let (name, descriptor) = class.enclosing_method().unzip();
    let parts = [
        optional(vm, Some(vm.program.load(enclosing)?))?,
        optional_text(vm, name.as_deref())?,
        optional_text(vm, descriptor.as_deref())?,
    ];
    vm.object_array(OBJECT, &parts)
}

fn enum_constants(vm: &mut Vm, args: &[Value]) -> Run<Reply> {
    let class = this(vm, args)?;
    let descriptor = format!("()[{}", class.descriptor());
    match vm.program.declared_method(class.id, "values", &descriptor) {
        Some(values) if class.flags.is_enum() && values.flags.is_static() => {
            vm.invoke_then(values.id, &[], |_, result| result.map(Reply::Now))
        }
        _ => Ok(Reply::Now(Value::NULL)),
    }
}

/// The class with a binary name, if there is one.
pub fn find(vm: &mut Vm, name: Value) -> Run<Option<ClassId>> {
    let name = vm.text(name)?;
    if name.contains('/') || (name.contains(';') && !name.starts_with('[')) {
        return Ok(None);
    }
    match vm.program.load(&name.replace('.', "/")) {
        Err(program::LinkError::Missing(_)) => Ok(None),
        found => Ok(Some(found?)),
    }
}

pub fn not_found(vm: &mut Vm, name: Value) -> Stop {
    vm.raise_by("java/lang/ClassNotFoundException", WITH_MESSAGE, &[name])
}

fn for_name(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let sees_class_path = vm.object(args[2]).is_some();
    let found = find(vm, args[0])?.filter(|&class| sees_class_path || vm.is_jdk(class));
    let class = found.ok_or_else(|| not_found(vm, args[0]))?;
    if vm.pin(args[1]) != 0 {
        vm.initialise(class)?;
    }
    optional(vm, Some(class))
}

pub fn illegal_argument(vm: &mut Vm) -> Stop {
    vm.raise_vaguely("java/lang/IllegalArgumentException")
}

/// Converts as reflection does, by boxing, unboxing and widening. `None` is a reference.
pub fn convert(
    vm: &mut Vm,
    value: Value,
    from: Option<Primitive>,
    to: Option<Primitive>,
) -> Run<Value> {
    use Primitive::{Boolean, Byte, Int, Short};
    match (from, to) {
        _ if from == to => Ok(value),
        (Some(from), None) => vm.boxed(from, value),
        (Some(Byte), Some(Short)) => Ok(value),
        (Some(from), Some(to))
            if from != Boolean && to as usize >= (from as usize).max(Int as usize) =>
        {
            Ok(vm.unary(UnaryOp::Convert(to), from.sort(), value))
        }
        (Some(_), _) => Err(illegal_argument(vm)),
        (None, _) => match vm.object(value).and_then(|object| vm.unboxed(object)) {
            Some((from, value)) => convert(vm, value, Some(from), to),
            None => Err(illegal_argument(vm)),
        },
    }
}

/// Converts a value for a variable of a class.
pub fn assign(vm: &mut Vm, value: Value, from: Option<Primitive>, to: ClassId) -> Run<Value> {
    let primitive = vm.primitive_of(to);
    let fits = |it| vm.is_instance(it, to);
    if primitive.is_none() && (from.is_some() || !value.as_object().is_none_or(fits)) {
        return Err(illegal_argument(vm));
    }
    convert(vm, value, from, primitive)
}

/// What the running getter, such as `getInt`, converts a variable of type `from` to.
pub fn getter_type(vm: &mut Vm, from: Option<Primitive>) -> Run<Option<Primitive>> {
    match (from, named_primitive(vm)) {
        (None, Some(_)) => Err(illegal_argument(vm)),
        (_, to) => Ok(to),
    }
}

/// The primitive in the name of the running method, such as `getInt`.
pub fn named_primitive(vm: &Vm) -> Option<Primitive> {
    let name = &vm.running().name[3..];
    let row = PRIMITIVES
        .iter()
        .find(|row| row.2.eq_ignore_ascii_case(name));
    row.map(|row| row.0)
}

fn array_argument(vm: &mut Vm, array: Value) -> Run<(Ref, ClassId)> {
    let array = vm.non_null(array)?;
    match vm.element_class(vm.heap.class_of(array)) {
        Some(element) => Ok((array, element)),
        None => Err(illegal_argument(vm)),
    }
}

fn new_array(vm: &mut Vm, element: Value, lengths: &[Value]) -> Run<Value> {
    let element = vm.class_argument(element)?;
    let loaded = vm.program.class(element);
    let rank = loaded.name.bytes().take_while(|&byte| byte == b'[').count();
    if lengths.is_empty()
        || rank + lengths.len() > MAX_DIMENSIONS
        || loaded.shape == Shape::Primitive(None)
    {
        return Err(illegal_argument(vm));
    }
    let class = (lengths.iter()).fold(element, |class, _| vm.program.array_of(class));
    Ok(vm.new_nested_array(class, lengths)?.into())
}

fn get_element(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (_, element) = array_argument(vm, args[0])?;
    let from = vm.primitive_of(element);
    let to = getter_type(vm, from)?;
    let value = vm.array_load(from, args[0], args[1])?;
    convert(vm, value, from, to)
}

fn set_element(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (_, element) = array_argument(vm, args[0])?;
    let value = assign(vm, args[2], named_primitive(vm), element)?;
    vm.array_store(vm.primitive_of(element), args[0], args[1], value)?;
    Ok(Value::VOID)
}
