//! Methods that Rust code implements, in files named after their Java package.

mod java_io;
mod java_lang;
mod java_security;
mod java_util;
mod jdk_internal;
mod logging;
mod once;
mod platform;
mod surroundings;
mod symbolic;
mod wording;

use std::sync::LazyLock;

use program::analysis::sides::describe;
use program::{Class, ClassId, Method, Origin, Program, STRING};
use rustc_hash::FxHashMap;

use crate::{Reason, Ref, Run, Stop, Value, Vm};
pub use java_lang::class::convert;
pub use once::{is_once, subclass};
pub use platform::is_platform_constant;
pub use symbolic::Memo;

/// Takes one value for the receiver and for each parameter. It may return `Stop::Decline`.
pub type Native = fn(&mut Vm<'_>, &[Value]) -> Run<Value>;

/// Looks at a call before anything runs it.
pub type Notice = fn(&mut Vm<'_>, &[Value]) -> Run<()>;

/// What stands in for one method. Each may decline in favour of the next, and of the bytecode.
#[derive(Clone, Copy, Default)]
pub struct Natives {
    pub notice: Option<Notice>,
    /// Only on a path with symbolic inputs, where it gives better terms than the bytecode would.
    pub symbolic: Option<Native>,
    pub always: Option<Native>,
}

/// Natives by class, then by name, or by name and descriptor where overloads differ.
#[derive(Default)]
struct Table(FxHashMap<&'static str, Methods>);

#[derive(Default)]
struct Methods {
    notices: FxHashMap<&'static str, Notice>,
    always: FxHashMap<&'static str, Native>,
    symbolic: FxHashMap<&'static str, Native>,
    others: Option<fn(&Method) -> Option<Native>>,
}

impl Table {
    fn class(&mut self, name: &'static str) -> &mut Methods {
        self.0.entry(name).or_default()
    }
}

impl Methods {
    fn add(&mut self, method: &'static str, native: Native) -> &mut Self {
        self.always.insert(method, native);
        self
    }

    /// Adds one native for several methods, which are separated by spaces.
    fn each(&mut self, methods: &'static str, native: Native) -> &mut Self {
        (self.always).extend(methods.split_whitespace().map(|method| (method, native)));
        self
    }

    /// Has calls of several methods noticed, which then go on as they would.
    fn notice(&mut self, methods: &'static str, notice: Notice) -> &mut Self {
        (self.notices).extend(methods.split_whitespace().map(|method| (method, notice)));
        self
    }

    /// Picks natives for the methods that have no entry of their own.
    fn others(&mut self, pick: fn(&Method) -> Option<Native>) -> &mut Self {
        self.others = Some(pick);
        self
    }

    fn symbolic(&mut self, method: &'static str, native: Native) -> &mut Self {
        self.symbolic.insert(method, native);
        self
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    java_io::register(&mut table);
    java_lang::register(&mut table);
    java_security::register(&mut table);
    java_util::register(&mut table);
    jdk_internal::register(&mut table);
    logging::register(&mut table);
    platform::register(&mut table);
    surroundings::register(&mut table);
    symbolic::register(&mut table);
    wording::register(&mut table);
    table
});

pub fn find(class: &Class, method: &Method) -> Natives {
    let only = |native: Native| Natives {
        always: Some(native),
        ..Natives::default()
    };
    if is_once(class) {
        return only(once::initialise);
    }
    if class.origin == Origin::Synthetic && class.name.starts_with(java_lang::proxy::PREFIX) {
        return only(java_lang::proxy::dispatch);
    }
    if class.origin == Origin::Jdk
        && method.flags.is_native()
        && ["registerNatives", "initIDs", "initNative"].contains(&method.name.as_str())
    {
        return only(nothing);
    }
    if class.name.starts_with("sun/nio/cs/")
        && ["initb2c", "initc2b"].contains(&method.name.as_str())
    {
        return only(once::warm);
    }
    let Some(methods) = TABLE.0.get(class.name.as_str()) else {
        return Natives::default();
    };
    let signature = format!("{}{}", method.name, method.descriptor);
    let names = [signature.as_str(), method.name.as_str()];
    Natives {
        notice: look_up(&methods.notices, names),
        symbolic: look_up(&methods.symbolic, names),
        always: look_up(&methods.always, names).or_else(|| methods.others?(method)),
    }
}

fn look_up<T: Copy>(entries: &FxHashMap<&str, T>, names: [&str; 2]) -> Option<T> {
    names.iter().find_map(|name| entries.get(name)).copied()
}

/// The natives of these packages all talk to the operating system.
const SYSTEM_PACKAGES: [&str; 12] = [
    "java/io/",
    "java/net/",
    "java/nio/",
    "java/awt/",
    "java/lang/Process",
    "java/util/prefs/",
    "sun/nio/",
    "sun/net/",
    "sun/awt/",
    "sun/java2d/",
    "sun/management/",
    "jdk/net/",
];

/// Why a path ends at a native method that has no implementation.
pub fn missing(program: &Program, method: &Method) -> Stop {
    let class = &program.class(method.class).name;
    let is_system = SYSTEM_PACKAGES.iter().any(|it| class.starts_with(it));
    let reason = if is_system {
        Reason::OutsideWorld
    } else {
        Reason::MissingNative
    };
    reason.stop(describe(program, method))
}

/// Stands in for the JDK's boot sequence.
pub fn boot(vm: &mut Vm) -> Run<()> {
    vm.set_static(STRING, "COMPACT_STRINGS", false)
}

/// Sets the fields of a new `Class` object that a JVM fills in.
pub fn fill_mirror(vm: &mut Vm, class: ClassId, mirror: Ref) -> Run<()> {
    if let Some(element) = vm.element_class(class) {
        let element = vm.mirror(element)?;
        vm.set_field(mirror, "componentType", element)?;
    }
    Ok(())
}

/// Does nothing, and returns zero, `false` or null.
fn nothing(_: &mut Vm, _: &[Value]) -> Run<Value> {
    Ok(Value::VOID)
}

fn yes(_: &mut Vm, _: &[Value]) -> Run<Value> {
    Ok(true.into())
}

/// Leaves a method to its bytecode, although `others` would pick a native.
fn bytecode(_: &mut Vm, _: &[Value]) -> Run<Value> {
    Err(Stop::Decline)
}

fn outside_world(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    Err(Reason::OutsideWorld.stop(describe(vm.program, vm.running())))
}

fn threads(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    Err(Reason::Threads.stop(describe(vm.program, vm.running())))
}

fn unsupported(vm: &mut Vm, _: &[Value]) -> Run<Value> {
    Err(Reason::Unsupported.stop(describe(vm.program, vm.running())))
}
