//! A test's temporary folder, whose files lie on the heap. Any other path is the outside world.
//!
//! The JDK's own code runs down to its calls of the system, and each of those finds its file through
//! `names::locate`. Until a test has asked for its folder, no name leads anywhere.

mod channels;
mod contents;
mod names;
mod nio;
mod set_up;
mod streams;
mod temporary;
pub(super) mod text;
mod tree;

use super::{Table, outside_world};
use crate::{Run, Stop, Value, Vm};
pub use names::is_portable_name;
pub(super) use names::{field_in, is_inside, locate};
pub use set_up::{FileForm, FileKind, FileState};

pub(super) fn register(table: &mut Table) {
    channels::register(table);
    nio::register(table);
    streams::register(table);
    temporary::register(table);
    text::register(table);
}

/// Leaves a call to its bytecode if it is given something in the folder.
pub(super) fn decline_inside(vm: &mut Vm, args: &[Value]) -> Run<()> {
    let kinds = vm.running().arguments.iter();
    let mut references = (args.iter().zip(kinds)).filter(|it| *it.1 == program::Kind::Reference);
    let is_inside = vm.folder.is_some()
        && references.any(|(&it, _)| is_inside(vm, it) || contents::has_handle(vm, it));
    if is_inside {
        Err(Stop::Decline)
    } else {
        Ok(())
    }
}

pub(super) fn only_inside(vm: &mut Vm, args: &[Value]) -> Run<Value> {
    decline_inside(vm, args).and_then(|()| outside_world(vm, args))
}
