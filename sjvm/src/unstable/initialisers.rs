//! Keeps the decisions of a static initialiser apart from those of the path that needs it.

use program::ClassId;
use program::analysis::sides::finalizer;

use super::Open;
use crate::{Ref, Run, Vm};

/// What an initialiser interrupts.
pub struct Suspended<'p> {
    open: Option<Open<'p>>,
    initialiser: Option<(Ref, bool)>,
    /// The events that concern the path alone.
    flags: (bool, bool, bool),
    background: usize,
}

impl<'p> Vm<'p> {
    /// An initialiser is no part of the region that first needs it.
    pub(crate) fn begin_initialiser(&mut self, class: ClassId, holder: Ref) -> Suspended<'p> {
        let initialiser = self.program.declared_method(class, "<clinit>", "()V");
        // Only the JDK's work that is done once has a native initialiser.
        let is_native = initialiser.is_some_and(|it| it.flags.is_native());
        let is_opaque = self.is_opaque(class) || is_native;
        if !is_opaque && finalizer(self.program, class).is_some() {
            self.unstable.first_finalizable.get_or_insert(holder);
        }
        if self.is_own(class) {
            self.unstable.census.own_holders.push(holder);
        }
        let events = &mut self.events;
        Suspended {
            open: self.unstable.open.take(),
            background: self.unstable.background.len(),
            initialiser: self.unstable.initialiser.replace((holder, is_opaque)),
            flags: (
                events.unstable_control,
                events.unstable_ending,
                std::mem::take(&mut events.read_surroundings),
            ),
        }
    }

    pub(crate) fn end_initialiser(&mut self, suspended: Suspended<'p>) -> Run<()> {
        let mut verdict = Ok(());
        if let Some((holder, is_opaque)) = self.unstable.initialiser {
            let start = holder.0 as usize;
            if !is_opaque {
                verdict = (self.try_finalizers_since(start))
                    .and_then(|()| self.allow_for_background(suspended.background));
                if self.events.read_surroundings {
                    self.unstable.first_informed.get_or_insert(holder);
                }
            }
            let memory = start..self.heap.size();
            if self.is_own(self.heap.class_of(holder)) {
                self.note_objects_of_project(memory.clone());
            }
            self.unstable.census.note_initialiser(memory, is_opaque);
        }
        (self.unstable.open, self.unstable.initialiser) = (suspended.open, suspended.initialiser);
        let is_informed = self.unstable.is_informed();
        let events = &mut self.events;
        (events.unstable_control, events.unstable_ending) = (suspended.flags.0, suspended.flags.1);
        events.read_surroundings = suspended.flags.2 || is_informed;
        verdict
    }
}
