//! Finds the handles that really put a piece of state back, by trying them on the SJVM.

use program::{Shape, Type};
use sjvm::{Ref, Value, Vm};

use super::handles::{self, Handle, Owner, Way, call_named};
use super::roots;
use super::survey::{Piece, Survey, THREAD_LOCAL_GET};
use super::usage::Nature;
use crate::suite::Expected;

/// How far, and over how many slots, a copy is compared with its original.
const COPY_DEPTH: usize = 3;
const COPY_SLOTS: usize = 256;

impl Survey<'_, '_> {
    pub fn find_all_handles(&mut self) {
        let lacks_handles =
            |piece: &Piece| piece.nature == Nature::State && piece.handles.is_empty();
        let states = self.pieces.iter().filter(|it| lacks_handles(it.1));
        for root in states.map(|it| *it.0).collect::<Vec<_>>() {
            self.find_handles(root);
        }
    }

    pub fn find_handles(&mut self, root: usize) {
        self.return_to_clean();
        let owner = self.owner(root);
        let candidates =
            handles::candidates(self.access, &self.runner.vm, &self.roots.all[root], owner);
        for candidate in candidates {
            let clean = self.clean;
            if self.adopt(root, candidate).is_some() {
                return;
            }
            self.clean = clean;
            self.pieces.entry(root).and_modify(|it| it.handles.clear());
        }
    }

    /// How a test names the object that has a root's field.
    pub fn owner(&mut self, root: usize) -> Option<Owner> {
        let (field, access) = (self.field(root), self.access);
        if field.flags.is_static() {
            return Some(Owner::Class(field.class));
        }
        let has_field = |ty: Option<Type>| {
            let class = ty.and_then(|it| access.program.load_type(&it).ok());
            class.is_some_and(|it| access.class(it) && access.program.is_subtype(it, field.class))
        };
        self.roots.all[root].holders.iter().find_map(|&holder| {
            let (holder, usage) = (access.program.field(holder), self.usages.of(holder));
            (holder.flags.is_final() || usage.nature != Nature::State).then_some(())?;
            // A lazy one is null until its accessor was called.
            if access.class(holder.class)
                && access.field(holder)
                && usage.nature != Nature::Cache
                && has_field(Some(holder.erased_type()))
            {
                return Some(Owner::Field(holder.id));
            }
            let mut accessors = usage.accessors.iter().map(|&it| access.program.method(it));
            accessors
                .find(|it| handles::is_callable(access, it) && has_field(it.erased().result))
                .map(|it| Owner::Call(it.id))
        })
    }

    /// Gives a root these handles if they bring its value back, and change no other state.
    fn adopt(&mut self, root: usize, handles: Vec<Handle>) -> Option<()> {
        self.return_to_clean();
        self.take_coverage();
        let is_programs = self.pieces[&root].is_programs;
        let (slot, value_slot) = (self.roots.all[root].slot, self.roots.all[root].value_slot);
        let (mut saved, near) = (Vec::new(), self.field(root).class);
        for mut handle in handles {
            let value = handle.way.save(self.runner)?;
            handle.first = match handle.way {
                Way::Contents(..) => (self.runner.vm.heap.get(slot).as_object())
                    .filter(|&it| handles::is_empty(self.runner, it))
                    .map(|_| Expected::List(Vec::new())),
                _ if !is_programs => None,
                _ => handles::literal(self.access, &mut self.runner.vm, value, &handle.ty, near),
            };
            saved.push((handle, value));
        }
        self.pieces.get_mut(&root)?.handles = saved;
        // A getter may have filled in a default.
        self.clean = self.runner.vm.choice_point();
        self.return_to_clean();
        self.restore(root)?;
        self.pieces.get_mut(&root)?.covers = self.take_coverage();
        let piece = &self.pieces[&root];
        if !matches!(piece.handles[0].0.way, Way::Property(..)) {
            return Some(());
        }
        let was_written = self.writes().contains_key(&value_slot);
        self.changed_state().is_none().then_some(())?;
        self.return_to_clean();
        let heap = &mut self.runner.vm.heap;
        let value = heap.get(value_slot);
        let other = match self.roots.all[root].holds_reference {
            false => Value::concrete(value.bits ^ 1),
            true if value.as_object().is_some() => Value::NULL,
            true => return was_written.then_some(()),
        };
        heap.set(value_slot, other);
        self.restore(root)?;
        self.take_coverage();
        self.changed_state().is_none().then_some(())
    }

    pub fn restore(&mut self, root: usize) -> Option<()> {
        let handles = &self.pieces[&root].handles;
        (handles.iter()).try_for_each(|(handle, saved)| handle.way.restore(self.runner, *saved))
    }

    /// A piece of state that is not as it was when the case began.
    pub fn changed_state(&mut self) -> Option<usize> {
        for (slot, old) in self.writes() {
            let Some(at) = self.state_at(slot) else {
                continue;
            };
            let (root, piece) = (&self.roots.all[at], &self.pieces[&at]);
            let is_value = slot == root.value_slot;
            let now = match root.thread_local.filter(|_| is_value) {
                Some(local) => call_named(self.runner, THREAD_LOCAL_GET, &[local.into()]),
                None => Some(self.runner.vm.heap.get(slot)),
            };
            let vm = &self.runner.vm;
            let is_as_before = |now: Value| {
                now == old
                    || piece.handles.iter().any(|(handle, saved)| {
                        // A getter may answer with a default for null, and a setter may copy.
                        let old = if old == Value::NULL { *saved } else { old };
                        let is_object = root.holds_reference && handle.ty.class_name().is_some();
                        let held = |it| unwrapped(vm, it, &handle.ty);
                        is_value && is_object && is_copy(vm, held(old), held(now), COPY_DEPTH)
                    })
            };
            let is_refilled = piece.is_refilled() && slot != root.slot;
            if !(now.is_some_and(is_as_before) || (is_refilled && !piece.also.contains(&slot))) {
                return Some(at);
            }
        }
        None
    }
}

/// What is held, where a setter puts its value into a new `AtomicReference`.
fn unwrapped(vm: &Vm, value: Value, property: &Type) -> Value {
    const HOLDER: &str = "java/util/concurrent/atomic/AtomicReference";
    let is_holder = |it: &Ref| roots::class(vm, *it).name == HOLDER && !property.is_class(HOLDER);
    let holder = value.as_object().filter(is_holder);
    let held = holder.and_then(|it| Some(it.field(roots::fields(vm, it).next()?.offset)));
    held.map_or(value, |it| vm.heap.get(it))
}

/// Whether two references are to one object, or to two with the same contents.
fn is_copy(vm: &Vm, a: Value, b: Value, depth: usize) -> bool {
    let (Some(first), Some(second), true) = (a.as_object(), b.as_object(), a != b) else {
        return a == b;
    };
    let contents = [first, second].map(|it| vm.heap.contents(it));
    if depth == 0
        || vm.heap.class_of(first) != vm.heap.class_of(second)
        || contents[0].len() > COPY_SLOTS
    {
        return false;
    }
    contents[0] == contents[1]
        || (roots::class(vm, first).shape == Shape::Instance
            && roots::fields(vm, first).all(|field| {
                let [a, b] = [first, second].map(|it| vm.heap.get(it.field(field.offset)));
                a == b || (field.is_reference() && is_copy(vm, a, b, depth - 1))
            }))
}
