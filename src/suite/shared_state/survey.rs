//! Which static state the tests of a suite touch, what each piece is for, and how to reach it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};

use super::accesses::Target;
use super::handles::{self, Handle, Owner, Way, call, call_named};
use super::roots::{self, Part, Root, Roots};
use super::usage::{Nature, Usage, Usages};
use crate::analysis::access::Access;
use crate::analysis::catalog::{Action, Probe};
use crate::explore::runner::{Mode, Runner};
use crate::program::{Field, FieldId, STRING, Shape, Type};
use crate::sjvm::{ChoicePoint, Ref, Value, Vm};
use crate::suite::{Expected, Test};

const CURRENT_THREAD: (&str, &str) = ("java/lang/Thread", "currentThread()Ljava/lang/Thread;");
const THREAD_LOCAL_GET: (&str, &str) = ("java/lang/ThreadLocal", "get()Ljava/lang/Object;");
/// How the names of the JDK's methods that change the whole JVM begin.
const JDK_SETTERS: [&str; 6] = ["set", "add", "insert", "register", "remove", "deregister"];
/// How far, and over how many slots, a copy is compared with its original.
const COPY_DEPTH: usize = 3;
const COPY_SLOTS: usize = 256;

/// A root that some test reads or writes.
pub struct Piece {
    pub nature: Nature,
    pub usage: Option<Rc<Usage>>,
    /// Each with the value that it saves in the clean state.
    pub handles: Vec<(Handle, Value)>,
    /// The outcomes that those cover.
    pub covers: Vec<u32>,
    /// Slots beyond its own that were seen to matter.
    pub also: IndexSet<usize>,
    /// Its first value is the program's, not one that the JVM or the test runner chose.
    pub is_programs: bool,
}

/// The roots that one test touches.
#[derive(Default)]
pub struct Footprint {
    pub touched: BTreeSet<usize>,
    pub written: BTreeMap<usize, Vec<(usize, Part)>>,
    /// It changes some slot that was there before it, be it only in a cache of the JDK.
    pub leaves_trace: bool,
    /// The slots that it changes by hand, in an object that it did not make.
    by_hand: Vec<usize>,
}

pub struct Survey<'a, 'p> {
    pub runner: &'a mut Runner<'p>,
    pub clean: ChoicePoint,
    pub roots: Roots,
    pub pieces: BTreeMap<usize, Piece>,
    pub footprints: Vec<Footprint>,
    access: Access<'p>,
    usages: Usages<'p>,
}

impl Piece {
    pub fn is_refilled(&self) -> bool {
        matches!(
            self.handles[..],
            [(
                Handle {
                    way: Way::Contents(..),
                    ..
                },
                _
            )]
        )
    }

    pub fn is_set_first(&self) -> bool {
        (self.handles.iter()).any(|(it, _)| it.first.is_some() || it.way == Way::InterruptFlag)
    }
}

impl<'a, 'p> Survey<'a, 'p> {
    pub fn of(runner: &'a mut Runner<'p>, tests: &[Test]) -> Option<Self> {
        let (program, subject) = (runner.vm.program, runner.catalog.subject);
        runner.resume(0);
        let thread = call_named(runner, CURRENT_THREAD, &[])?.as_object()?;
        let mut survey = Self {
            clean: runner.vm.choice_point(),
            runner,
            roots: Roots::default(),
            pieces: BTreeMap::new(),
            footprints: Vec::new(),
            access: Access::from_package_of(program, subject),
            usages: Usages::new(program, subject),
        };
        survey.watch(thread, tests);
        if survey.create_lazy_objects() {
            survey.watch(thread, tests);
        }
        let touched = survey.footprints.iter().flat_map(|it| &it.touched);
        for root in touched.copied().collect::<BTreeSet<_>>() {
            survey.classify(root);
        }
        let by_hand = survey.footprints.iter().flat_map(|it| &it.by_hand);
        for slot in by_hand.copied().collect::<Vec<_>>() {
            let root = survey.roots.owner(&survey.runner.vm, slot).map(|it| it.0);
            // Calling a shared object may fill what it keeps lazily.
            let is_lazy = |root: usize| {
                survey.roots.all[root].object.is_some()
                    && (survey.pieces.get(&root)).is_some_and(|it| it.nature == Nature::Cache)
            };
            if !root.is_some_and(is_lazy) {
                survey.treat_as_state(slot);
            }
        }
        Some(survey)
    }

    pub fn return_to_clean(&mut self) {
        self.runner.rebase(self.clean);
    }

    pub fn field(&self, root: usize) -> &'p Field {
        self.access.program.field(self.roots.all[root].field)
    }

    /// Runs a test with its checks, and leaves the machine as it does.
    pub fn perform(&mut self, test: &Test) {
        self.runner.run(&test.chosen.case, Mode::Concrete);
        for check in &test.checks {
            let step = self.runner.executed().get(check.step);
            let (Some(step), Some(via)) = (step, &check.via) else {
                continue;
            };
            let (receiver, vm) = (step.result, &self.runner.vm);
            match (via.probe, receiver.as_object()) {
                (Probe::Method(getter), Some(_)) => _ = call(self.runner, getter, &[receiver]),
                (Probe::Field(field), Some(object)) => {
                    vm.heap.get(object.field(vm.program.field(field).offset));
                }
                (_, None) => {}
            }
        }
        self.take_coverage();
    }

    pub fn take_coverage(&mut self) -> Vec<u32> {
        let tallies = self.runner.vm.coverage.drain();
        let covered = tallies.filter(|(_, tally)| tally.hits > tally.voided);
        covered.map(|(outcome, _)| outcome).collect()
    }

    /// The slots of the clean state that were written since the case began, with their old values.
    pub fn writes(&self) -> IndexMap<usize, Value> {
        let mut original = IndexMap::new();
        for (slot, old) in (self.runner.vm.heap).writes_since(self.runner.before(0).heap) {
            if self.clean.heap.covers(slot) {
                original.entry(slot).or_insert(old);
            }
        }
        original
    }

    /// The piece of state that a slot is part of.
    pub fn state_at(&self, slot: usize) -> Option<usize> {
        let (root, part) = self.roots.owner(&self.runner.vm, slot)?;
        let piece = self.pieces.get(&root)?;
        (piece.nature == Nature::State && (part == Part::Own || piece.also.contains(&slot)))
            .then_some(root)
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
                        is_value && is_object && is_copy(vm, old, now, COPY_DEPTH)
                    })
            };
            let is_refilled = piece.is_refilled() && slot != root.slot;
            if !(now.is_some_and(is_as_before) || (is_refilled && !piece.also.contains(&slot))) {
                return Some(at);
            }
        }
        None
    }

    /// Takes a slot for state, whatever its root looked like. Says whether that is news.
    pub fn treat_as_state(&mut self, slot: usize) -> bool {
        let Some((root, part)) = self.roots.owner(&self.runner.vm, slot) else {
            return false;
        };
        let Some(piece) = self.pieces.get_mut(&root) else {
            return false;
        };
        let is_new_slot = part == Part::Beyond && piece.also.insert(slot);
        let is_new_state = std::mem::replace(&mut piece.nature, Nature::State) != Nature::State;
        if is_new_state {
            self.find_handles(root);
        }
        is_new_slot || is_new_state
    }

    pub fn find_all_handles(&mut self) {
        let lacks_handles =
            |piece: &Piece| piece.nature == Nature::State && piece.handles.is_empty();
        let states = self.pieces.iter().filter(|it| lacks_handles(it.1));
        for root in states.map(|it| *it.0).collect::<Vec<_>>() {
            self.find_handles(root);
        }
    }

    fn watch(&mut self, thread: Ref, tests: &[Test]) {
        self.return_to_clean();
        self.roots = Roots::of(&self.runner.vm, thread);
        self.footprints = tests.iter().map(|test| self.footprint(test)).collect();
    }

    fn footprint(&mut self, test: &Test) -> Footprint {
        self.return_to_clean();
        let mut seen = FixedBitSet::with_capacity(self.runner.vm.heap.size());
        self.runner.vm.heap.log_reads(true);
        self.perform(test);
        let end = self.runner.vm.choice_point().heap;
        self.runner.vm.heap.log_reads(false);
        let vm = &self.runner.vm;
        for &slot in &*vm.heap.reads_between(self.runner.before(0).heap, end) {
            if self.clean.heap.covers(slot as usize) {
                seen.insert(slot as usize);
            }
        }
        let read = seen.ones().filter_map(|slot| self.roots.owner(vm, slot));
        let mut footprint = Footprint {
            touched: read.map(|(root, _)| root).collect(),
            by_hand: self.changed_by_hand(test),
            ..Footprint::default()
        };
        if !vm.heap.has_all_reads() {
            footprint.touched.extend(0..self.roots.all.len());
        }
        for (slot, old) in self.writes() {
            footprint.leaves_trace |= vm.heap.get(slot) != old;
            if let Some((root, part)) = self.roots.owner(vm, slot) {
                footprint.touched.insert(root);
                let slots = footprint.written.entry(root).or_default();
                slots.push((slot, part));
            }
        }
        footprint
    }

    /// What a test assigns, or has changed in a shared object that it passes to a call.
    fn changed_by_hand(&self, test: &Test) -> Vec<usize> {
        let (runner, vm) = (&*self.runner, &self.runner.vm);
        let mut slots = Vec::new();
        for (at, done) in runner.executed().iter().enumerate() {
            let step = &test.chosen.case.steps[at];
            let is_store = matches!(runner.catalog.invokable(step.call).action, Action::Store(_));
            let is_object = |&step: &usize| {
                let ty = test.chosen.case.result_type(runner.catalog, step);
                ty.is_some_and(|it| !runner.catalog.ty(it).is_value)
            };
            let arguments = step.results().filter(is_object);
            let shared: Vec<Ref> = arguments
                .filter_map(|it| runner.executed()[it].result.as_object())
                .filter(|it| self.clean.heap.covers(it.0 as usize))
                .collect();
            let written = vm
                .heap
                .writes_between(runner.before(at).heap, done.after.heap);
            slots.extend(written.map(|it| it as usize).filter(|&slot| {
                let is_passed = |(root, part): (usize, Part)| {
                    let Root {
                        containers, object, ..
                    } = &self.roots.all[root];
                    part == Part::Own
                        && containers
                            .iter()
                            .chain(object)
                            .any(|it| shared.contains(it))
                };
                self.clean.heap.covers(slot)
                    && (is_store || self.roots.owner(vm, slot).is_some_and(is_passed))
            }));
        }
        slots
    }

    /// Makes singletons and the values of thread locals part of the clean state, so that a change
    /// to them shows. Says whether there were any.
    fn create_lazy_objects(&mut self) -> bool {
        let written = self.footprints.iter().flat_map(|it| it.written.keys());
        let written: BTreeSet<usize> = written.copied().collect();
        let touched = self.footprints.iter().flat_map(|it| &it.touched);
        let mut has_created = false;
        for at in touched.copied().collect::<BTreeSet<_>>() {
            let (field, program) = (self.field(at), self.access.program);
            if !program.class(field.class).is_on_class_path() {
                continue;
            }
            self.return_to_clean();
            let created = match self.roots.all[at].thread_local {
                Some(local) => call_named(self.runner, THREAD_LOCAL_GET, &[local.into()]),
                None if written.contains(&at) && field.is_reference() => {
                    let accessor = self.usages.of(field.id).accessors.first().copied();
                    accessor.and_then(|it| call(self.runner, it, &[]))
                }
                None => None,
            };
            self.take_coverage();
            if created.is_some() {
                self.clean = self.runner.vm.choice_point();
                has_created = true;
            }
        }
        has_created
    }

    fn classify(&mut self, at: usize) {
        self.return_to_clean();
        let (field, root) = (self.field(at), &self.roots.all[at]);
        let program = self.access.program;
        let is_programs = program.class(field.class).is_on_class_path() || root.object.is_some();
        if !(is_programs || self.is_written(at) || root.is_interrupt_flag) {
            return;
        }
        let can_change = !root.is_of_thread && !root.cells(&self.runner.vm).is_empty();
        let usage = can_change.then(|| self.usages.of(field.id));
        let is_jdk_setter = |method: &_| {
            let method = program.method(*method);
            (method.flags.is_public() && method.flags.is_static())
                && JDK_SETTERS.iter().any(|it| method.name.starts_with(it))
        };
        let nature = match &usage {
            None if root.is_of_thread => Nature::State,
            None => Nature::Constant,
            Some(usage) if is_programs => self.nature(at, usage),
            Some(usage) if usage.writers.iter().any(is_jdk_setter) => Nature::State,
            Some(_) => return,
        };
        let piece = Piece {
            nature,
            usage,
            handles: Vec::new(),
            covers: Vec::new(),
            also: IndexSet::new(),
            is_programs,
        };
        self.pieces.insert(at, piece);
    }

    fn nature(&mut self, at: usize, usage: &Usage) -> Nature {
        let (field, program) = (self.field(at), self.access.program);
        let root = &self.roots.all[at];
        let object = roots::object_in(&self.runner.vm, field, root.slot);
        let class_in = |object: Ref| self.runner.vm.heap.class_of(object);
        if object.is_some_and(|it| program.extends(class_in(it), "java/util/Random")) {
            return Nature::Counter;
        }
        if let Some(owner) = root.object {
            let class = class_in(owner);
            let mut is_open = |holder: &FieldId| {
                let usage = self.usages.of(*holder);
                usage.is_exposed
                    || (usage.nature == Nature::State && program.field(*holder).flags.is_final())
            };
            if !root.holders.iter().any(&mut is_open) {
                return self.nature_within(Target {
                    field: field.id,
                    holder: Some((root.holders[0], class)),
                });
            }
            // An iterator can be shared only if it is empty. Only a test calls a hidden setter.
            let is_public = |writer: &_| program.method(*writer).flags.is_public();
            let is_out_of_reach = !usage.writers.is_empty() && !usage.writers.iter().any(is_public);
            if program.extends(class, "java/util/Iterator")
                || (usage.nature == Nature::State && is_out_of_reach && !self.is_written(at))
            {
                return Nature::Constant;
            }
        }
        // What the program offers to its callers and never writes itself is there for them to write.
        let class = program
            .load_type(&field.erased_type())
            .map(|it| program.class(it));
        let is_plain = class.is_ok_and(|it| {
            matches!(it.shape, Shape::Primitive(_)) || it.name == STRING || it.flags.is_enum()
        });
        let is_offered = (field.flags.is_public() && !field.flags.is_final() && is_plain)
            || (usage.is_exposed && root.value_slot != root.slot)
            || (usage.is_exposed
                && object.is_some_and(|it| {
                    handles::is_refillable(&self.runner.vm, it)
                        && handles::is_empty(self.runner, it)
                }));
        match usage.nature {
            Nature::Constant if is_offered => Nature::State,
            nature => nature,
        }
    }

    /// For a field of an object that only its holder's class can call.
    fn nature_within(&mut self, target: Target) -> Nature {
        let usage = self.usages.of_target(target);
        match usage.nature {
            // Such as the size of a cache, or a position in a buffer.
            Nature::State if !usage.is_inspected => Nature::Constant,
            Nature::Counter if usage.is_tested => Nature::Constant,
            nature => nature,
        }
    }

    fn is_written(&self, root: usize) -> bool {
        (self.footprints.iter()).any(|it| it.written.contains_key(&root))
    }

    /// How a test names the object that has a root's field.
    fn owner(&mut self, root: usize) -> Option<Owner> {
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
            if access.class(holder.class) && access.member(holder.flags, holder.class, &holder.name)
            {
                // A lazy one is null until its accessor was called.
                if usage.nature != Nature::Cache && has_field(Some(holder.erased_type())) {
                    return Some(Owner::Field(holder.id));
                }
            }
            let mut accessors = usage.accessors.iter().map(|&it| access.program.method(it));
            accessors
                .find(|it| handles::is_callable(access, it) && has_field(it.erased().result))
                .map(|it| Owner::Call(it.id))
        })
    }

    fn find_handles(&mut self, root: usize) {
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
        let Way::Property { .. } = piece.handles[0].0.way else {
            return Some(());
        };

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
