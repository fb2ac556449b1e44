//! Judges the machine by a real JVM, and checks what only it does.

mod assembled;
mod backtracking;
mod differential;
mod endings;
mod files;
mod generated;
mod recursion;
mod threads;

use program::Program;

use crate::{Run, Settings, Stop, Value, Vm, WatchPlan};

/// Initialisers recurse, and a test's own stack is too small for that.
const LARGE_STACK: usize = 256 << 20;

/// Runs `work` on a new machine that watches nothing.
pub(super) fn with_vm<T: Send>(
    program: &Program,
    settings: Settings,
    work: impl FnOnce(&mut Vm) -> T + Send,
) -> T {
    let plan = WatchPlan::default();
    on_stack(LARGE_STACK, || {
        work(&mut Vm::new(program, settings, &plan).unwrap())
    })
}

fn on_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(bytes);
        let joined = thread.spawn_scoped(scope, work).unwrap().join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Runs a call as a search would: until it needs no initialiser that is not beneath the trail,
/// and shows no new race.
/// What `observe` makes of the last run is returned, and the run is undone.
pub(super) fn settled<T>(
    vm: &mut Vm,
    mut call: impl FnMut(&mut Vm) -> Run<Value>,
    observe: impl FnOnce(&mut Vm, Run<Value>) -> T,
) -> T {
    loop {
        vm.begin_path();
        vm.events = crate::Events::default();
        let start = vm.choice_point();
        let result = call(vm);
        let initialised = std::mem::take(&mut vm.events.initialised);
        if initialised.is_empty() && !vm.learn_races() {
            let observed = observe(vm, result);
            vm.backtrack(&start);
            vm.forget_races();
            return observed;
        }
        vm.backtrack(&start);
        for class in initialised {
            vm.initialise_beneath(class);
        }
    }
}

/// A result as `Runner.java` prints it.
fn describe(vm: &mut Vm, result: Run<Value>) -> String {
    vm.begin_path();
    let text = |vm: &mut Vm, value: Value| {
        let value_of = "valueOf(Ljava/lang/Object;)Ljava/lang/String;";
        let string = vm.invoke("java/lang/String", value_of, &[value]);
        (string.and_then(|string| vm.text(string))).unwrap_or_else(|stop| format!("{stop:?}"))
    };
    match result {
        Ok(value) => text(vm, value),
        Err(Stop::Throw(exception)) => {
            let site = (vm.events.throw_site).map(|it| vm.program.method(it.method));
            let place = site.map(|it| (&vm.program.class(it.class).name, &it.name));
            let cause = vm.field(exception, "cause").unwrap();
            let (exception, cause) = (text(vm, exception.into()), text(vm, cause));
            format!("threw {exception} in {place:?}, caused by {cause}")
        }
        Err(stop) => format!("{stop:?}"),
    }
}
