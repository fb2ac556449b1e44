//! Methods that Rust code implements, in files named after their Java package.

mod access;
mod bootstraps;
mod java_io;
mod java_lang;
mod java_security;
mod java_util;
mod jdk_internal;
mod logging;
mod once;
mod platform;
mod quick;
mod surroundings;
mod symbolic;
mod wording;

use std::sync::LazyLock;

use program::analysis::sides::describe;
use program::{Class, Method, Origin, Program, STRING};
use rustc_hash::FxHashMap;

use crate::machine::native::{CallingNative, Native, NativeLibrary, Natives, Notice};
use crate::{Reason, Run, Stop, Value, Vm};
pub use symbolic::Memo;

pub const LIBRARY: NativeLibrary = NativeLibrary {
    natives: |class, method| Natives {
        quick: quick::find(&class.name, &method.name, &method.descriptor),
        ..find(class, method)
    },
    missing,
    call_site: bootstraps::call_site,
    dynamic_constant: bootstraps::dynamic_constant,
    call_handle: java_lang::handles::call,
    is_platform_constant: platform::is_platform_constant,
};

#[derive(Default)]
struct Table {
    /// Natives by class, then by name, or by name and descriptor where overloads differ.
    classes: FxHashMap<&'static str, Methods>,
    /// What [`once::once`] can make.
    recipes: FxHashMap<&'static str, once::Recipe>,
}

#[derive(Default)]
struct Methods {
    notices: FxHashMap<&'static str, Notice>,
    always: FxHashMap<&'static str, Native>,
    calling: FxHashMap<&'static str, CallingNative>,
    symbolic: FxHashMap<&'static str, Native>,
    others: Option<fn(&Method) -> Option<Native>>,
}

impl Table {
    fn class(&mut self, name: &'static str) -> &mut Methods {
        self.classes.entry(name).or_default()
    }
}

impl Methods {
    /// Adds a native for one method or for several, which are separated by spaces.
    fn add(&mut self, methods: &'static str, native: Native) -> &mut Self {
        (self.always).extend(methods.split_whitespace().map(|method| (method, native)));
        self
    }

    /// The same for a native that may end in a call.
    fn calling(&mut self, methods: &'static str, native: CallingNative) -> &mut Self {
        (self.calling).extend(methods.split_whitespace().map(|method| (method, native)));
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

    /// Adds a native that runs only on a path with symbolic inputs.
    fn symbolic(&mut self, methods: &'static str, native: Native) -> &mut Self {
        (self.symbolic).extend(methods.split_whitespace().map(|method| (method, native)));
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
    once::register(&mut table);
    platform::register(&mut table);
    surroundings::register(&mut table);
    symbolic::register(&mut table);
    wording::register(&mut table);
    table
});

fn find(class: &Class, method: &Method) -> Natives {
    let only = |native: Native| Natives {
        always: Some(native),
        ..Natives::default()
    };
    if once::is_once(class) {
        return only(once::initialise);
    }
    if class.origin == Origin::Synthetic && class.name.starts_with(java_lang::proxy::PREFIX) {
        return Natives {
            calling: Some(java_lang::proxy::dispatch),
            ..Natives::default()
        };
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
    let Some(methods) = TABLE.classes.get(class.name.as_str()) else {
        return Natives::default();
    };
    let signature = format!("{}{}", method.name, method.descriptor);
    let names = [signature.as_str(), method.name.as_str()];
    Natives {
        quick: None,
        notice: look_up(&methods.notices, names),
        symbolic: look_up(&methods.symbolic, names),
        always: look_up(&methods.always, names).or_else(|| methods.others?(method)),
        calling: look_up(&methods.calling, names),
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
fn missing(program: &Program, method: &Method) -> Stop {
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
