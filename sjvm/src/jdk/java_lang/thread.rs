//! The one thread, its monitors and stack traces, and references, which nothing ever clears.

use program::OBJECT;
use solver::{Relation, Sort};

use super::class::illegal_argument;
use crate::jdk::once::once;
use crate::jdk::{Table, nothing, threads};
use crate::{Run, Stop, Value, Vm};

const THREAD: &str = "java/lang/Thread";
const THROWABLE: &str = "java/lang/Throwable";
const NORMAL_PRIORITY: i32 = 5;
/// Alive and runnable.
const RUNNING: i32 = 5;

pub fn register(table: &mut Table) {
    table.recipes.insert("thread", make_thread);
    (table.class(THREAD))
        .add("currentThread currentCarrierThread", |vm, _| current(vm))
        .add(
            "start sleep join dumpThreads getThreads startVirtualThread",
            threads,
        )
        .add(
            "yield setPriority0 setNativeName clearInterruptEvent dumpStack scopedValueCache \
             ensureMaterializedForStackWalk",
            nothing,
        )
        .add("isAlive", |vm, args| {
            Ok((vm.object(args[0]) == current(vm)?.as_object()).into())
        })
        // JDK 11 keeps the flag outside the object. `stillborn` is a field that it never uses.
        .add("interrupt0", |vm, args| {
            if vm.program.jdk().major() < 14 {
                let thread = vm.non_null(args[0])?;
                vm.set_field(thread, "stillborn", true)?;
            }
            Ok(Value::VOID)
        })
        .add("isInterrupted(Z)Z", |vm, args| {
            let thread = vm.non_null(args[0])?;
            let flag = vm.field(thread, "stillborn")?;
            if args[1].bits != 0 && flag.bits != 0 {
                vm.set_field(thread, "stillborn", false)?;
            }
            Ok(flag)
        })
        .add("getId threadId", |vm, args| identity(vm, args[0], "tid"))
        .add("getName", |vm, args| identity(vm, args[0], "name"))
        .add("holdsLock", |vm, args| Ok(holds_lock(vm, args[0])?.into()))
        .add("getStackTrace", stack_trace)
        .add("getContextClassLoader", |vm, _| once(vm, "loader", ""));
    (table.class("java/lang/Thread$ThreadIdentifiers")).add("next", |vm, _| {
        Ok(Value::concrete(2 + u64::from(vm.draw() as u32)))
    });
    table
        .class("java/lang/VirtualThread")
        .add("<clinit>", threads);
    (table.class(OBJECT))
        .add("notify notifyAll", as_owner)
        .add("wait()V wait(J)V", wait);
    (table.class(THROWABLE))
        .add("fillInStackTrace()Ljava/lang/Throwable;", |_, args| {
            Ok(args[0])
        })
        .add("printStackTrace()V", nothing)
        .add("getOurStackTrace", |vm, args| {
            let trace = vm.field_of(args[0], "stackTrace")?;
            if trace.as_object() != vm.get_static(THROWABLE, "UNASSIGNED_STACK")?.as_object() {
                return Err(Stop::Decline);
            }
            stack_trace(vm, args)
        });
    (table.class("java/lang/NullPointerException"))
        .add("getExtendedNPEMessage", nothing)
        .add("fillInStackTrace", |_, args| Ok(args[0]));
    (table.class("java/lang/ref/Reference java/lang/ref/PhantomReference"))
        .add("<clinit>", nothing)
        .add("refersTo0", |vm, args| {
            Ok((vm.field_of(args[0], "referent")?.bits == args[1].bits).into())
        })
        .add("clear0", |vm, args| {
            let reference = vm.non_null(args[0])?;
            vm.set_field(reference, "referent", Value::NULL)?;
            Ok(Value::VOID)
        });
    table.class("java/lang/ref/Cleaner").add("create", threads);
}

fn current(vm: &mut Vm) -> Run<Value> {
    (vm.thread.object).map_or_else(|| once(vm, "thread", ""), |it| Ok(it.into()))
}

fn holds_lock(vm: &mut Vm, object: Value) -> Run<bool> {
    let object = vm.non_null(object)?;
    let holds = vm.holds_monitor(object);
    // A proof must allow for a caller that has locked it.
    vm.events.read_surroundings |= !holds && vm.settings.notes_premises;
    Ok(holds)
}

/// Throws unless the thread owns the receiver's monitor. No other thread waits on it.
fn as_owner(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    match holds_lock(vm, args[0])? {
        true => Ok(Value::VOID),
        false => Err(vm.not_the_owner()),
    }
}

fn wait(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    if (args.get(1)).is_some_and(|&it| vm.check(Relation::Lt, Sort::Long, it, 0.into())) {
        return Err(illegal_argument(vm));
    }
    as_owner(vm, args)?;
    threads(vm, args)
}

/// Which thread runs a test is up to the test runner.
fn identity(vm: &mut Vm, thread: Value, field: &str) -> Run<Value> {
    let is_internal = vm.caller().is_some_and(|caller| vm.is_jdk(caller.class));
    Ok(vm.field_of(thread, field)?.unstable_if(!is_internal))
}

fn make_thread(vm: &mut Vm, _: &str) -> Run<Value> {
    let group = vm.invoke("java/lang/ThreadGroup", "<init>()V", &[])?;
    let thread = vm.bare_object(THREAD)?;
    let (name, lock) = (vm.literal("main")?, vm.bare_object(OBJECT)?);
    vm.set_field(thread, "name", name)?;
    vm.set_field(thread, "tid", 1)?;
    // Newer JDKs keep some of the fields in an object of their own.
    let holder = if vm.field(thread, "holder").is_ok() {
        let holder = vm.bare_object("java/lang/Thread$FieldHolder")?;
        vm.set_field(thread, "holder", holder)?;
        vm.set_field(thread, "interruptLock", lock)?;
        holder
    } else {
        vm.set_field(thread, "blockerLock", lock)?;
        thread
    };
    vm.set_field(holder, "group", group)?;
    vm.set_field(holder, "priority", NORMAL_PRIORITY)?;
    vm.set_field(holder, "threadStatus", RUNNING)?;
    vm.thread.object = Some(thread);
    Ok(thread.into())
}

/// The stack where it is asked for. A real one would go on into the test runner.
fn stack_trace(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    const ELEMENT: &str = "java/lang/StackTraceElement";
    const FRAMES: usize = 8;
    let mut elements = Vec::new();
    for (method, _) in vm.stack().take(FRAMES).collect::<Vec<_>>() {
        let class = vm.literal(&vm.program.class(method.class).java_name())?;
        let name = vm.literal(&method.name)?;
        let arguments = [class.into(), name.into(), Value::NULL, (-1).into()];
        let constructor = "<init>(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V";
        elements.push(vm.invoke(ELEMENT, constructor, &arguments)?);
    }
    Ok(vm.object_array(ELEMENT, &elements)?.unstable())
}
