//! `StackWalker`. A real stack goes on into the test runner, so what a walk finds is unstable.

use program::{ClassDraft, Method, MethodDraft, OBJECT, Origin, starts_with_any};

use super::class::optional;
use crate::jdk::{Table, unsupported};
use crate::machine::native::Reply;
use crate::{Run, Value, Vm};

const FRAME: &str = "java/lang/StackWalker$$Frame";
const LIST: &str = "java/util/List";
const MAX_FRAMES: usize = 16;

pub fn register(table: &mut Table) {
    (table.class("java/lang/StackWalker"))
        .calling("walk", |vm, args| {
            let frames = frames(vm, args[0])?;
            let stream = vm.invoke(LIST, "stream()Ljava/util/stream/Stream;", &[frames])?;
            let apply = "apply(Ljava/lang/Object;)Ljava/lang/Object;";
            let apply = vm.method_named("java/util/function/Function", apply)?;
            vm.invoke_then(apply, &[args[1], stream], |_, it| it.map(Reply::Now))
        })
        .calling("forEach", |vm, args| {
            let frames = frames(vm, args[0])?;
            let each = vm.method_named(LIST, "forEach(Ljava/util/function/Consumer;)V")?;
            vm.invoke_then(each, &[frames, args[1]], |_, it| it.map(Reply::Now))
        })
        .add("getCallerClass", caller_class);
    (table.class(FRAME))
        .add("getClassName", |vm, args| {
            let class = vm.field_of(args[0], "type")?;
            vm.invoke("java/lang/Class", "getName()Ljava/lang/String;", &[class])
        })
        .add("getMethodName", |vm, args| vm.field_of(args[0], "name"))
        .add("getDeclaringClass", |vm, args| {
            let walker = vm.field_of(args[0], "walker")?;
            require_classes(vm, walker)?;
            vm.field_of(args[0], "type")
        })
        .add("getLineNumber getByteCodeIndex", |_, _| {
            Ok(Value::from(-1).unstable())
        })
        .add("getFileName isNativeMethod", |_, _| {
            Ok(Value::NULL.unstable())
        })
        .add("toStackTraceElement", |vm, args| {
            let class = vm.field_of(args[0], "type")?;
            let class = vm.invoke("java/lang/Class", "getName()Ljava/lang/String;", &[class])?;
            let arguments = [
                class,
                vm.field_of(args[0], "name")?,
                Value::NULL,
                (-1).into(),
            ];
            let constructor = "<init>(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V";
            vm.invoke("java/lang/StackTraceElement", constructor, &arguments)
        })
        .others(|_| Some(unsupported));
}

/// The methods beneath the running one that a walker shows, down to an initialiser, which any code
/// may start.
fn shown<'p>(vm: &Vm<'p>) -> Vec<&'p Method> {
    let is_shown = |method: &&Method| {
        let class = vm.program.class(method.class);
        class.origin != Origin::Synthetic
            && !starts_with_any("java/lang/reflect/ java/lang/invoke/", &class.name)
    };
    let methods = vm.stack().skip(1).map(|it| it.0).filter(is_shown);
    let mut methods = Vec::from_iter(methods.take(MAX_FRAMES));
    let initialiser = methods.iter().position(|it| it.name == "<clinit>");
    methods.truncate(initialiser.map_or(MAX_FRAMES, |it| it + 1));
    methods
}

fn require_classes(vm: &mut Vm, walker: Value) -> Run<()> {
    let retains = vm.field_of(walker, "retainClassRef")?;
    match vm.pin(retains) {
        0 => Err(vm.raise_vaguely("java/lang/UnsupportedOperationException")),
        _ => Ok(()),
    }
}

fn caller_class(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    require_classes(vm, args[0])?;
    let caller = shown(vm).get(1).map(|it| it.class);
    let class = optional(vm, Some(caller.unwrap_or(vm.program.load(OBJECT)?)))?;
    Ok(class.unstable_if(caller.is_none_or(|it| vm.is_jdk(it))))
}

/// A list of the frames. `Object` stands in for the test and its runner.
fn frames(vm: &mut Vm, walker: Value) -> Run<Value> {
    const RUNNER_FRAMES: usize = 4;
    vm.decide_unstably();
    let (program, object) = (vm.program, vm.program.load(OBJECT)?);
    let interface = program.load("java/lang/StackWalker$StackFrame")?;
    let class = program.define_once(FRAME, || {
        let mut draft = ClassDraft::new(FRAME.into(), object, vec![interface]);
        for name in ["walker", "type", "name"] {
            draft.add_field(name.into(), format!("L{OBJECT};"));
        }
        let methods = program.methods_of(interface);
        let methods = methods.map(|it| MethodDraft::new(&it.name, &it.descriptor, None));
        draft.methods = methods.collect();
        draft
    });
    let own = shown(vm).into_iter().map(|it| (it.class, it.name.as_str()));
    let mut frames = Vec::new();
    for (owner, name) in own.chain([(object, "test"); RUNNER_FRAMES]) {
        let frame = vm.new_object(class)?;
        let fields = [walker, optional(vm, Some(owner))?, vm.literal(name)?.into()];
        for (at, field) in fields.into_iter().enumerate() {
            vm.heap.set(frame.element(at), field.unstable_if(at > 0));
        }
        frames.push(frame.into());
    }
    let frames = vm.object_array(OBJECT, &frames)?;
    vm.invoke(
        "java/util/Arrays",
        "asList([Ljava/lang/Object;)Ljava/util/List;",
        &[frames],
    )
}
