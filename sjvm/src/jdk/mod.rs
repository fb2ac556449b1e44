//! Methods that Rust code implements, in files named after their Java package.

mod access;
mod bootstraps;
mod calendars;
mod compiled_tests;
mod compression;
mod direct_buffers;
mod files;
mod java_awt;
mod java_io;
mod java_lang;
mod java_security;
mod java_util;
mod jdk_internal;
mod logging;
mod once;
mod platform;
mod pools;
mod providers;
mod questions;
mod quick;
mod resources;
mod serialisation;
mod surroundings;
mod symbolic;
mod wording;
mod xml;

use std::sync::LazyLock;

use program::analysis::sides::describe;
use program::analysis::sides::loggers::is_back_end;
use program::{Class, Method, Origin, Program, STRING, is_listed, starts_with_any};
use rustc_hash::FxHashMap;

use crate::machine::native::{CallingNative, Native, NativeLibrary, Natives, Notice};
use crate::{Reason, Run, Stop, Value, Vm};
pub use compiled_tests::DRIVER;
pub use files::{FileForm, FileKind, FileState, is_portable_name};
pub use symbolic::kept::{Function, Kept, KeptCall, KeptCalls, Operand};
pub use symbolic::{Memo, sample_matches};

pub const LIBRARY: NativeLibrary = NativeLibrary {
    natives: |class, method| Natives {
        quick: quick::find(&class.name, &method.name, &method.descriptor),
        ..find(class, method)
    },
    keeping: symbolic::kept::native,
    missing,
    call_site: bootstraps::call_site,
    dynamic_constant: bootstraps::dynamic_constant,
    call_handle: |vm, method, handle, arguments| match method.class.name.as_str() {
        java_lang::method_handles::METHOD_HANDLE => {
            java_lang::method_handles::call(vm, method, handle, arguments)
        }
        _ => java_lang::handles::call(vm, method, handle, arguments),
    },
    is_platform_constant: platform::is_platform_constant,
    varied_constant: files::text::separator_in,
    ask_mockito: compiled_tests::ask_mockito,
    mocked_construction: compiled_tests::mocked_construction,
    notice_cast: logging::refuse_test_for_back_end,
    notice_instance_of: |vm, found, asked| {
        logging::refuse_test_for_back_end(vm, found, asked)?;
        let asked = vm.program.class(asked);
        let varies = platform::is_platform_type(asked);
        platform::varies_if(vm, varies).map(|()| varies || is_back_end(asked))
    },
};

#[derive(Default)]
struct Table {
    classes: FxHashMap<&'static str, Methods>,
    /// What [`once::once`] can make.
    recipes: FxHashMap<&'static str, once::Recipe>,
}

#[derive(Default)]
struct Methods {
    /// By name, or by name and descriptor where overloads differ.
    named: FxHashMap<&'static str, Natives>,
    others: Option<fn(&Method) -> Option<Native>>,
}

/// Fills in the table for some classes. Here, several classes or methods are separated by spaces.
struct Rows<'t> {
    table: &'t mut Table,
    classes: &'static str,
}

impl Table {
    fn class(&mut self, classes: &'static str) -> Rows<'_> {
        Rows {
            table: self,
            classes,
        }
    }
}

impl Rows<'_> {
    fn each_class(&mut self, change: impl Fn(&mut Methods)) -> &mut Self {
        for class in self.classes.split_whitespace() {
            change(self.table.classes.entry(class).or_default());
        }
        self
    }

    fn each_method(&mut self, methods: &'static str, change: impl Fn(&mut Natives)) -> &mut Self {
        self.each_class(|class| {
            (methods.split_whitespace()).for_each(|it| change(class.named.entry(it).or_default()));
        })
    }

    fn add(&mut self, methods: &'static str, native: Native) -> &mut Self {
        self.each_method(methods, |it| it.always = Some(native))
    }

    /// Adds a native that may end in a call.
    fn calling(&mut self, methods: &'static str, native: CallingNative) -> &mut Self {
        self.each_method(methods, |it| it.calling = Some(native))
    }

    /// Has calls noticed, which then go on as they would.
    fn notice(&mut self, methods: &'static str, notice: Notice) -> &mut Self {
        self.each_method(methods, |it| it.notice = Some(notice))
    }

    /// Picks natives for the methods that have no entry of their own.
    fn others(&mut self, pick: fn(&Method) -> Option<Native>) -> &mut Self {
        self.each_class(|it| it.others = Some(pick))
    }

    /// Adds a native that runs only on a path with symbolic inputs.
    fn symbolic(&mut self, methods: &'static str, native: Native) -> &mut Self {
        self.each_method(methods, |it| it.symbolic = Some(native))
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    calendars::register(&mut table);
    compiled_tests::register(&mut table);
    compression::register(&mut table);
    direct_buffers::register(&mut table);
    files::register(&mut table);
    java_awt::register(&mut table);
    java_io::register(&mut table);
    java_lang::register(&mut table);
    java_security::register(&mut table);
    java_util::register(&mut table);
    jdk_internal::register(&mut table);
    logging::register(&mut table);
    once::register(&mut table);
    platform::register(&mut table);
    questions::register(&mut table);
    resources::register(&mut table);
    providers::register(&mut table);
    serialisation::register(&mut table);
    pools::register(&mut table);
    surroundings::register(&mut table);
    symbolic::register(&mut table);
    wording::register(&mut table);
    xml::register(&mut table);
    table
});

fn find(class: &Class, method: &Method) -> Natives {
    let only = |native: Native| Natives {
        always: Some(native),
        ..Natives::default()
    };
    if class.is_mock() && method.flags.is_native() {
        return only(|vm, args| vm.call_mock(args));
    }
    if once::is_once(class) {
        return only(once::initialise);
    }
    if logging::is_quiet(class) {
        return only(logging::answer);
    }
    if class.origin == Origin::Synthetic && class.name.starts_with(java_lang::proxy::PREFIX) {
        return Natives {
            calling: Some(java_lang::proxy::dispatch),
            ..Natives::default()
        };
    }
    if class.origin == Origin::Jdk
        && method.flags.is_native()
        && is_listed("registerNatives initIDs initNative", &method.name)
    {
        return only(nothing);
    }
    if class.name.starts_with("sun/nio/cs/") && is_listed("initb2c initc2b", &method.name) {
        return only(once::warm);
    }
    let Some(methods) = TABLE.classes.get(class.name.as_str()) else {
        return Natives::default();
    };
    let signature = format!("{}{}", method.name, method.descriptor);
    let [exact, any] = [&signature, &method.name]
        .map(|it| methods.named.get(it.as_str()).copied().unwrap_or_default());
    Natives {
        quick: None,
        keeping: None,
        notice: exact.notice.or(any.notice),
        symbolic: exact.symbolic.or(any.symbolic),
        always: (exact.always.or(any.always)).or_else(|| methods.others?(method)),
        calling: exact.calling.or(any.calling),
    }
}

/// The natives of these packages all talk to the operating system.
const SYSTEM_PACKAGES: &str = "java/io/ java/net/ java/nio/ java/awt/ java/lang/Process \
    java/util/prefs/ sun/nio/ sun/net/ sun/awt/ sun/java2d/ sun/management/ jdk/net/";

/// Why a path ends at a native method that has no implementation.
fn missing(program: &Program, method: &Method) -> Stop {
    let reason = match starts_with_any(SYSTEM_PACKAGES, &program.class(method.class).name) {
        true => Reason::OutsideWorld,
        false => Reason::MissingNative,
    };
    reason.stop(describe(program, method))
}

/// Stands in for the JDK's boot sequence.
pub fn boot(vm: &mut Vm) -> Run<()> {
    vm.set_static(STRING, "COMPACT_STRINGS", false.into())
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
