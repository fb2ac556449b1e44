//! The types of handles, and the conversions between them.

use program::{ClassId, MethodSignature, Shape, box_name, unboxed};
use solver::Primitive;

use crate::jdk::Table;
use crate::jdk::java_lang::class::{convert, mirrors, optional};
use crate::jdk::once::once;
use crate::{Reason, Run, Stop, Value, Vm};

const METHOD_TYPE: &str = "java/lang/invoke/MethodType";
/// A call takes at most 255 slots, and the handle itself is one.
const MAX_PARAMETERS: usize = 127;

#[derive(Clone, PartialEq, Eq)]
pub struct Signature {
    pub result: ClassId,
    pub parameters: Vec<ClassId>,
}

pub fn register(table: &mut Table) {
    table.recipes.insert("methodType", make_method_type);
    // The JDK's own table of them goes by identity hashes.
    table.class(METHOD_TYPE).add("makeImpl", |vm, args| {
        let ty = Signature::of_mirrors(vm, args[0], args[1])?;
        match ty.parameters.iter().any(|&it| is_void(vm, it)) {
            true => Err(Stop::Decline),
            false => ty.object(vm),
        }
    });
}

impl Signature {
    pub fn new(result: ClassId, parameters: Vec<ClassId>) -> Self {
        Self { result, parameters }
    }

    pub fn parse(vm: &Vm, descriptor: &str) -> Run<Self> {
        let (program, parsed) = (vm.program, MethodSignature::parse(descriptor));
        let parsed = parsed.ok_or_else(misuse)?;
        let parameters = parsed.parameters.iter().map(|it| program.load_type(it));
        let result = parsed.result.as_ref().map(|it| program.load_type(it));
        Ok(Self {
            parameters: parameters.collect::<Result<_, _>>()?,
            result: result
                .transpose()?
                .unwrap_or_else(|| program.primitive(None)),
        })
    }

    pub fn of_mirrors(vm: &mut Vm, result: Value, parameters: Value) -> Run<Self> {
        Ok(Self::new(
            vm.class_argument(result)?,
            classes(vm, parameters)?,
        ))
    }

    /// Reads a `MethodType`.
    pub fn read(vm: &mut Vm, ty: Value) -> Run<Self> {
        let (result, parameters) = (vm.field_of(ty, "rtype")?, vm.field_of(ty, "ptypes")?);
        Self::of_mirrors(vm, result, parameters)
    }

    pub fn descriptor(&self, vm: &Vm) -> String {
        let of = |&class: &ClassId| vm.program.class(class).descriptor();
        let parameters = String::from_iter(self.parameters.iter().map(of));
        format!("({parameters}){}", of(&self.result))
    }

    /// The one `MethodType` for it.
    pub fn object(&self, vm: &mut Vm) -> Run<Value> {
        require(self.parameters.len() <= MAX_PARAMETERS)?;
        once(vm, "methodType", &self.descriptor(vm))
    }
}

fn make_method_type(vm: &mut Vm, descriptor: &str) -> Run<Value> {
    let signature = Signature::parse(vm, descriptor)?;
    let fields = [
        ("rtype", optional(vm, Some(signature.result))?),
        ("ptypes", mirrors(vm, &signature.parameters)?),
    ];
    let ty = vm.object_with(METHOD_TYPE, &fields)?;
    let find = "findForm(Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodTypeForm;";
    let form = vm.invoke("java/lang/invoke/MethodTypeForm", find, &[ty])?;
    let object = vm.non_null(ty)?;
    vm.set_field(object, "form", form).map(|()| ty)
}

/// The classes in a `Class[]`.
pub fn classes(vm: &mut Vm, array: Value) -> Run<Vec<ClassId>> {
    let mirrors = vm.elements(array)?.into_iter();
    mirrors.map(|it| vm.class_argument(it)).collect()
}

pub fn is_void(vm: &Vm, class: ClassId) -> bool {
    vm.program.class(class).shape == Shape::Primitive(None)
}

/// Which exception the JDK has for handles that do not fit together is not modelled.
pub fn misuse() -> Stop {
    Reason::Unsupported.stop("this use of method handles")
}

pub fn require(holds: bool) -> Run<()> {
    holds.then_some(()).ok_or_else(misuse)
}

pub fn wrong_type(vm: &mut Vm) -> Stop {
    vm.raise_vaguely("java/lang/invoke/WrongMethodTypeException")
}

fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::{Boolean, Byte, Int, Short};
    from == to
        || (from, to) == (Byte, Short)
        || (from != Boolean && to as usize >= (from as usize).max(Int as usize))
}

/// Whether `asType` allows a conversion, which may still fail on a value.
pub fn can_convert(vm: &Vm, from: ClassId, to: ClassId) -> bool {
    let program = vm.program;
    let holds_box = |class, primitive| {
        (program.load(box_name(primitive))).is_ok_and(|it| program.is_subtype(it, class))
    };
    match (vm.primitive_of(from), vm.primitive_of(to)) {
        _ if is_void(vm, from) || is_void(vm, to) => true,
        (Some(from), Some(to)) => widens(from, to),
        (Some(from), None) => holds_box(to, from),
        (None, Some(to)) => {
            holds_box(from, to)
                || unboxed(&program.class(from).name).is_some_and(|it| widens(it, to))
        }
        (None, None) => true,
    }
}

pub fn converted(vm: &mut Vm, value: Value, from: ClassId, to: ClassId) -> Run<Value> {
    match (vm.primitive_of(from), vm.primitive_of(to)) {
        _ if from == to => Ok(value),
        // Zero, `false` and null have the same bits.
        _ if is_void(vm, from) || is_void(vm, to) => Ok(Value::VOID),
        (None, None) => vm.cast(value, to).map(|()| value),
        (None, Some(to)) => {
            let object = vm.non_null(value)?;
            match vm.unboxed(object).filter(|it| widens(it.0, to)) {
                Some((from, value)) => convert(vm, value, Some(from), Some(to)),
                None => Err(vm.raise_vaguely("java/lang/ClassCastException")),
            }
        }
        (from, to) => convert(vm, value, from, to),
    }
}
