//! The JDK rewords its exceptions from one release to the next, so the worlds disagree on them.

use program::{Method, Origin};

use super::Table;
use crate::{Run, Stop, Value, Vm};

const THROWABLE: &str = "java/lang/Throwable";

pub fn register(table: &mut Table) {
    table.class(THROWABLE).add(
        "<init>(Ljava/lang/String;)V <init>(Ljava/lang/String;Ljava/lang/Throwable;)V",
        with_message,
    );
}

fn with_message(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    if vm.settings.world.is_multiple_of(2) || args[1].as_object().is_none() || !is_made_by_jdk(vm) {
        return Err(Stop::Decline);
    }
    let reworded = vm.text(args[1])? + "?";
    let (message, throwable) = (vm.string_from(&reworded)?, vm.non_null(args[0])?);
    let plain = vm.method_named(THROWABLE, "<init>()V")?;
    vm.call(plain, &args[..1])?;
    vm.set_field(throwable, "detailMessage", message)?;
    if let Some(&cause) = args.get(2) {
        vm.set_field(throwable, "cause", cause)?;
    }
    Ok(Value::VOID)
}

fn is_made_by_jdk(vm: &Vm) -> bool {
    let program = vm.program;
    let mut callers = vm.thread.pcs().map(|pc| vm.linked.method_at(pc));
    // `requireNonNull` only passes its caller's words on.
    let passes_on = |it: &Method| {
        (it.is_constructor() && program.extends(it.class, THROWABLE)) || it.name == "requireNonNull"
    };
    let maker = callers.find(|method| !method.is_some_and(passes_on));
    (maker.flatten()).is_some_and(|it| program.class(it.class).origin == Origin::Jdk)
}
