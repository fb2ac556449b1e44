//! Methods that Rust code implements, in files named after their Java package.

mod java_lang;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Reason, Ref, Run, Stop, Value, Vm};
use crate::program::{Class, ClassId, Method, Program, STRING};

/// Takes one value for the receiver and for each parameter. It may return `Stop::Decline`.
pub type Native = fn(&mut Vm<'_>, &[Value]) -> Run<Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    /// Only on a path with symbolic inputs, where it gives better terms than the bytecode would.
    Symbolic,
}

/// Natives by class, then by name, or by name and descriptor where overloads differ.
#[derive(Default)]
struct Table(FxHashMap<&'static str, Methods>);

#[derive(Default)]
struct Methods(FxHashMap<&'static str, (Native, When)>);

impl Table {
    fn class(&mut self, name: &'static str) -> &mut Methods {
        self.0.entry(name).or_default()
    }
}

impl Methods {
    fn add(&mut self, method: &'static str, native: Native) -> &mut Self {
        self.0.insert(method, (native, When::Always));
        self
    }

    fn symbolic(&mut self, method: &'static str, native: Native) -> &mut Self {
        self.0.insert(method, (native, When::Symbolic));
        self
    }
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    java_lang::register(&mut table);
    table
});

pub fn find(class: &Class, method: &Method) -> Option<(Native, When)> {
    if method.flags.is_native() && method.name == "registerNatives" {
        return Some((nothing, When::Always));
    }
    let Methods(methods) = TABLE.0.get(class.name.as_str())?;
    let exact = methods.get(format!("{}{}", method.name, method.descriptor).as_str());
    exact.or_else(|| methods.get(method.name.as_str())).copied()
}

/// Why a path ends at a native method that has no implementation.
pub fn missing(program: &Program, method: &Method) -> Stop {
    Reason::MissingNative.stop(format!(
        "{}.{}",
        program.class(method.class).java_name(),
        method.name
    ))
}

/// Stands in for the JDK's boot sequence.
pub fn boot(vm: &mut Vm) -> Run<()> {
    let compact = vm.static_address(STRING, "COMPACT_STRINGS")?;
    vm.heap.set(compact, false.into());
    Ok(())
}

/// Sets the fields of a new `Class` object that a JVM fills in.
pub fn fill_mirror(vm: &mut Vm, class: ClassId, mirror: Ref) -> Run<()> {
    if let Some(element) = vm.element_class(class) {
        let element = vm.mirror(element)?;
        vm.set_field(mirror, "componentType", element)?;
    }
    Ok(())
}

fn nothing(_: &mut Vm, _: &[Value]) -> Run<Value> {
    Ok(Value::VOID)
}
