//! What the Java that runs compiled tests asks of the machine: a folder, and mocks for Mockito.
//!
//! Such a mock has the class that a case's would have, and one more slot for its handler.

use program::{ClassId, Method, OBJECT};

use super::java_lang::class::{assign, convert};
use super::java_lang::reflect::{method_object, reflected_method};
use super::{FileForm, FileKind, Table, unsupported};
use crate::machine::thread::ThreadId;
use crate::{Ref, Run, Stop, Value, Vm};

pub const DRIVER: &str = "suitesmith/sjvm/Driver";
const DOUBLES: &str = "suitesmith/sjvm/Doubles";

pub fn register(table: &mut Table) {
    table.class(DRIVER).add("folder", |vm, args| {
        let folder = vm.set_up_file(FileKind::Root, Some(FileForm::Path), &[])?;
        folder.map_or_else(|| unsupported(vm, args), Ok)
    });
    (table.class(DOUBLES))
        .add("newMock", new_mock)
        .add("handlerOf", |vm, args| {
            Ok((vm.object(args[0])).map_or(Value::NULL, |it| handler_of(vm, it)))
        })
        .add("callReal", call_real);
    let plugins = "org/mockito/internal/configuration/plugins/PluginInitializer";
    table.class(plugins).add("loadImpl", |vm, args| {
        if vm.settings.compiled_tests.is_none() {
            return Err(Stop::Decline);
        }
        vm.invoke(
            DOUBLES,
            "plugin(Ljava/lang/Class;)Ljava/lang/Object;",
            &args[1..],
        )
    });
}

fn new_mock(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (program, mocked) = (vm.program, vm.class_argument(args[0])?);
    let define = || (vm.settings.compiled_tests?.define_mock)(program, mocked);
    let Some(class) = program.defined_mock(mocked).or_else(define) else {
        return unsupported(vm, args);
    };
    vm.initialise(mocked)?;
    let fields = program.class(class).layout.len();
    let mock = vm.allocate(class, fields + 1)?;
    vm.heap.set(mock.element(fields), args[1]);
    Ok(mock.into())
}

fn handler_of(vm: &Vm, object: Ref) -> Value {
    let class = vm.class_of(object);
    let slot = vm.heap.contents(object).get(class.layout.len());
    slot.copied()
        .filter(|_| class.is_mock())
        .unwrap_or(Value::NULL)
}

/// Runs the code of the mocked class on a mock. It takes a method or a constructor.
fn call_real(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (program, mock) = (vm.program, vm.non_null(args[0])?);
    let method = reflected_method(vm, args[1])?;
    let (signature, mut values) = (method.erased(), vec![args[0]]);
    for (value, ty) in vm.elements(args[2])?.into_iter().zip(&signature.parameters) {
        values.push(assign(vm, value, None, program.load_type(ty)?)?);
    }
    let mocked = program.mocked_class(vm.heap.class_of(mock));
    let is_exact = method.is_constructor() || program.class(mocked).flags.is_interface();
    let real = match is_exact {
        true => method.id,
        false => program.select(mocked, method.id),
    };
    let result = vm.call(real, &values)?;
    match signature.result {
        Some(ty) => convert(vm, result, ty.primitive(), None),
        None => Ok(Value::NULL),
    }
}

/// A scope belongs to the thread that opened it, and none is open before the first mock.
fn may_be_in_scope(vm: &Vm) -> bool {
    vm.initialising == 0
        && vm.thread.id == ThreadId::MAIN
        && (vm.program.load(DOUBLES)).is_ok_and(|it| vm.statics_of(it).is_some())
}

/// Declines for a static method that is not mocked just now.
pub fn ask_mockito(vm: &mut Vm, mock: Option<Ref>, own: &Method, args: &[Value]) -> Run<Value> {
    let (declared, receiver, handler) = match mock {
        Some(mock) => (vm.program.mocked_method(own.id), mock, handler_of(vm, mock)),
        None if !may_be_in_scope(vm) => return Err(Stop::Decline),
        None => {
            let class = vm.mirror(own.class)?;
            let scope = "scopeOf(Ljava/lang/Class;)Ljava/lang/Object;";
            (own, class, vm.invoke(DOUBLES, scope, &[class.into()])?)
        }
    };
    handler.as_object().ok_or(Stop::Decline)?;
    let is_asked_by_test = vm.caller().is_some_and(|it| vm.serves_tests(it.class));
    let (signature, mut boxed) = (own.erased(), Vec::new());
    for (&value, ty) in args.iter().zip(&signature.parameters) {
        boxed.push(convert(vm, value, ty.primitive(), None)?);
    }
    let (method, boxed) = (
        method_object(vm, declared)?,
        vm.object_array(OBJECT, &boxed)?,
    );
    let answer = "answer(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;";
    let answer = vm.invoke(DOUBLES, answer, &[handler, receiver.into(), method, boxed])?;
    let Some(ty) = signature.result else {
        return Ok(Value::VOID);
    };
    let result = match ty.primitive() {
        Some(_) if answer.as_object().is_none() => Value::concrete(0),
        Some(primitive) => convert(vm, answer, None, Some(primitive))?,
        None => vm
            .cast(answer, vm.program.load_type(&ty)?)
            .map(|()| answer)?,
    };
    if mock.is_some() && !is_asked_by_test {
        vm.note_answer(own.id, receiver.into(), result);
    }
    Ok(result)
}

pub fn mocked_construction(vm: &mut Vm, class: ClassId) -> Run<Option<Ref>> {
    if !may_be_in_scope(vm) {
        return Ok(None);
    }
    let class = vm.mirror(class)?.into();
    let mock = vm.invoke(
        DOUBLES,
        "construct(Ljava/lang/Class;)Ljava/lang/Object;",
        &[class],
    )?;
    Ok(mock.as_object())
}
