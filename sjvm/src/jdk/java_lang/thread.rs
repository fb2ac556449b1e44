//! The life of a thread, stack traces, and references, which nothing ever clears.

use program::{Kind, OBJECT};

use crate::jdk::once::once;
use crate::jdk::{Table, nothing, threads};
use crate::machine::native::Reply;
use crate::unstable::Runs;
use crate::{Reason, Ref, Run, Stop, Value, Vm};

const THREAD: &str = "java/lang/Thread";
const THROWABLE: &str = "java/lang/Throwable";
const NORMAL_PRIORITY: i32 = 5;
/// Values of a thread's status. It is alive if the lowest bit is set.
const RUNNING: i32 = 5;
const TERMINATED: i32 = 2;

pub fn register(table: &mut Table) {
    table.recipes.insert("thread", make_main_thread);
    table.recipes.insert("caller", make_caller);
    (table.class(THREAD))
        .add("currentThread currentCarrierThread", |vm, _| current(vm))
        .add("start0", start)
        .notice("<init> setName", forget_unstable_name)
        .add("dumpThreads getThreads getAllThreads", threads)
        .add(
            "setPriority0 setNativeName dumpStack scopedValueCache ensureMaterializedForStackWalk",
            nothing,
        )
        .add("isAlive alive", |vm, args| {
            let status = status(vm, args[0])?;
            Ok(Value::concrete(status.bits & 1).unstable_if(status.is_unstable()))
        })
        .add("getId threadId", |vm, args| identity(vm, args[0], "tid"))
        .add("getName", |vm, args| identity(vm, args[0], "name"))
        .add("getStackTrace", stack_trace)
        .add("getContextClassLoader", |vm, _| once(vm, "loader", ""));
    (table.class("java/lang/Runtime")).add("addShutdownHook", |vm, args| {
        let hook = vm.non_null(args[1])?;
        match own_task(vm, hook)?.filter(|_| vm.initialising > 0) {
            Some(task) => vm
                .leave_in_background(task, Runs::AfterTests)
                .map(|()| Value::VOID),
            None => threads(vm, args),
        }
    });
    (table.class("java/lang/ThreadGroup"))
        .add("interrupt", threads)
        .add("uncaughtException", |vm, _| {
            // Without a handler it prints a stack trace.
            match vm.get_static(THREAD, "defaultUncaughtExceptionHandler")? {
                Value::NULL => Ok(Value::VOID),
                _ => Err(Stop::Decline),
            }
        });
    (table.class("java/lang/Thread$ThreadIdentifiers"))
        .add("<clinit>", nothing)
        .add("next", |vm, _| {
            Ok(Value::concrete(2 + u64::from(vm.draw() as u32)))
        });
    // Without continuations, the JDK gives each virtual thread an ordinary one.
    (table.class("jdk/internal/vm/ContinuationSupport")).add("isSupported0", nothing);
    (table.class("java/lang/VirtualThread")).add("<clinit>", threads);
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
}

fn current(vm: &mut Vm) -> Run<Value> {
    let thread = (vm.thread.object).map_or_else(|| once(vm, "thread", ""), |it| Ok(it.into()))?;
    Ok(thread.unstable_if(vm.is_on_borrowed_thread() && !is_internal(vm)))
}

fn is_internal(vm: &Vm) -> bool {
    vm.caller().is_some_and(|caller| vm.is_jdk(caller.class))
}

/// Newer JDKs keep some of a thread's fields in an object of their own.
fn holder(vm: &mut Vm, thread: Value) -> Run<Ref> {
    let holder = vm.field_of(thread, "holder").unwrap_or(thread);
    vm.non_null(holder)
}

fn status(vm: &mut Vm, thread: Value) -> Run<Value> {
    let holder = holder(vm, thread)?;
    vm.field(holder, "threadStatus")
}

/// A name is unstable wherever the program gets at it. So one that is made from a counter need not
/// make the whole thread unstable.
fn forget_unstable_name(vm: &mut Vm, args: &[Value]) -> Run<()> {
    for (argument, (register, kind)) in args.iter().zip(Kind::registers(&vm.running().arguments)) {
        let is_text =
            kind == Kind::Reference && argument.as_object().is_some_and(|it| vm.is_string(it));
        if is_text && argument.is_unstable() {
            let name = vm.literal("unnamed")?;
            vm.set(register, name.into());
        }
    }
    Ok(())
}

fn start(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    let (thread, holder) = (vm.non_null(args[0])?, holder(vm, args[0])?);
    let status = Value::from(RUNNING).unstable_if(vm.initialising > 0);
    vm.set_field(holder, "threadStatus", status)?;
    match vm.initialising {
        0 => vm.spawn(thread, Box::new(move |vm: &mut Vm, _| run(vm, thread)))?,
        _ => start_in_background(vm, thread, holder)?,
    }
    Ok(Value::VOID)
}

/// A thread that an initialiser starts outlives the test that happens to set it off.
fn start_in_background(vm: &mut Vm, thread: Ref, holder: Ref) -> Run<()> {
    // It has nothing to do but for the tasks that are scheduled.
    if vm.is_a(thread, "java/util/TimerThread") {
        return Ok(());
    }
    let is_daemon = vm.field(holder, "daemon")?.bits != 0;
    match own_task(vm, thread)?.filter(|_| is_daemon) {
        Some(task) => vm.leave_in_background(task, Runs::BesideTests),
        None => Err(Reason::Threads.stop("a static initialiser that needs a thread of its own")),
    }
}

/// The object whose `run` a thread comes down to, unless that is the JDK's.
fn own_task(vm: &mut Vm, thread: Ref) -> Run<Option<Ref>> {
    let (run, holder) = (
        vm.method_named(THREAD, "run()V")?,
        holder(vm, thread.into())?,
    );
    let task = match vm.program.select(vm.heap.class_of(thread), run) == run {
        true => (vm.field(holder, "target")).or_else(|_| vm.field(holder, "task"))?,
        false => thread.into(),
    };
    Ok((task.as_object()).filter(|&it| !vm.is_jdk(vm.heap.class_of(it))))
}

fn run(vm: &mut Vm, thread: Ref) -> Run<Reply> {
    let run = vm.method_named(THREAD, "run()V")?;
    vm.invoke_then(run, &[thread.into()], move |vm, result| match result {
        Err(Stop::Throw(exception)) => {
            let dispatch = "dispatchUncaughtException(Ljava/lang/Throwable;)V";
            let dispatch = vm.method_named(THREAD, dispatch)?;
            let arguments = [thread.into(), exception.into()];
            vm.invoke_then(dispatch, &arguments, move |vm, it| exit(vm, thread, it))
        }
        result => exit(vm, thread, result),
    })
}

/// The JVM ignores what the last calls of a thread throw.
fn ignoring_exceptions(result: Run<Value>) -> Run<()> {
    match result {
        Ok(_) | Err(Stop::Throw(_)) => Ok(()),
        Err(stop) => Err(stop),
    }
}

fn exit(vm: &mut Vm, thread: Ref, before: Run<Value>) -> Run<Reply> {
    ignoring_exceptions(before)?;
    let exit = vm.method_named(THREAD, "exit()V")?;
    vm.invoke_then(exit, &[thread.into()], move |vm, result| {
        ignoring_exceptions(result)?;
        let holder = holder(vm, thread.into())?;
        vm.set_field(holder, "threadStatus", TERMINATED)?;
        vm.end_thread(thread);
        Ok(Reply::Later)
    })
}

/// Which thread runs a test is up to the test runner.
fn identity(vm: &mut Vm, thread: Value, field: &str) -> Run<Value> {
    let shows = !(is_internal(vm) || field == "tid" && picks_stripe(vm));
    Ok(vm.field_of(thread, field)?.unstable_if(shows))
}

/// Whether the caller is a library that cuts numbers down to an index, as it does with a thread's id
/// to spread work over stripes. Any stripe does the same.
fn picks_stripe(vm: &Vm) -> bool {
    let cuts = |insn: &program::Insn| {
        matches!(
            insn,
            program::Insn::Binary {
                op: solver::BinaryOp::And | solver::BinaryOp::Rem,
                ..
            }
        )
    };
    vm.caller()
        .is_some_and(|it| !vm.is_own(it.class) && vm.program.insns(it.id).iter().any(cuts))
}

fn make_main_thread(vm: &mut Vm, _: &str) -> Run<Value> {
    let thread = make_thread(vm, "main", 1)?;
    vm.thread.object = Some(thread);
    Ok(thread.into())
}

impl Vm<'_> {
    /// The running thread that makes the calls of a scenario's lane.
    pub(crate) fn caller_thread(&mut self, lane: usize) -> Run<Ref> {
        let thread = once(self, "caller", &lane.to_string())?;
        self.non_null(thread)
    }
}

/// Its id is beyond those that other threads draw.
fn make_caller(vm: &mut Vm, lane: &str) -> Run<Value> {
    let id = (1 << 33) + lane.parse::<i64>().unwrap_or(0);
    Ok(make_thread(vm, &format!("caller-{lane}"), id)?.into())
}

fn make_thread(vm: &mut Vm, name: &str, id: i64) -> Run<Ref> {
    let group = vm.invoke("java/lang/ThreadGroup", "<init>()V", &[])?;
    let thread = vm.bare_object(THREAD)?;
    let (name, lock) = (vm.literal(name)?, vm.bare_object(OBJECT)?);
    vm.set_field(thread, "name", name)?;
    vm.set_field(thread, "tid", id)?;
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
    Ok(thread)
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
