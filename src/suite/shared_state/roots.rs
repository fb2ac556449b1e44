//! Which static field each slot of the heap hangs from.

use std::collections::btree_map::{BTreeMap, Entry};

use indexmap::IndexMap;
use program::{Class, Field, FieldId, Origin, Shape, is_listed};
use rustc_hash::FxHashMap;
use sjvm::{Ref, Vm};

use super::library::{BOOKKEEPING, is_container, may_hold_state};

/// What a test can change of the thread that runs it. JDK 11's flag is in `stillborn`.
const INTERRUPT_FLAGS: [&str; 2] = ["interrupted", "stillborn"];
const THREAD_SETTINGS: &str = "name priority daemon contextClassLoader uncaughtExceptionHandler";
const ATOMICS: &str = "java/util/concurrent/atomic/";

/// A static field, a field of an object that one holds, or a field of the current thread.
pub struct Root {
    pub field: FieldId,
    /// The program's object that has this field, and the static fields that hold that.
    pub object: Option<Ref>,
    pub holders: Vec<FieldId>,
    pub slot: usize,
    /// Where its value is: the slot itself, or one inside an atomic or a thread local.
    pub value_slot: usize,
    pub holds_reference: bool,
    /// The collections and arrays that it consists of.
    pub containers: Vec<Ref>,
    pub thread_local: Option<Ref>,
    pub is_interrupt_flag: bool,
    pub is_of_thread: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The field, or a slot of one of its containers.
    Own,
    /// A slot of some other object that it leads to.
    Beyond,
}

#[derive(Default)]
pub struct Roots {
    pub all: Vec<Root>,
    by_slot: FxHashMap<usize, usize>,
    by_object: BTreeMap<usize, (usize, Part)>,
}

impl Root {
    /// Of a field that holds its value itself.
    fn new(field: &Field, slot: usize) -> Self {
        Self {
            field: field.id,
            object: None,
            holders: Vec::new(),
            slot,
            value_slot: slot,
            holds_reference: field.is_reference(),
            containers: Vec::new(),
            thread_local: None,
            is_interrupt_flag: false,
            is_of_thread: false,
        }
    }

    pub fn is_per_thread(&self) -> bool {
        self.is_of_thread || self.thread_local.is_some()
    }

    /// The slots that can change.
    pub fn cells(&self, vm: &Vm) -> Vec<usize> {
        let is_final = vm.program.field(self.field).flags.is_final();
        let mut cells = Vec::from_iter((!is_final).then_some(self.slot));
        cells.extend((self.value_slot != self.slot).then_some(self.value_slot));
        for &container in &self.containers {
            let slots = vm.heap.addresses(container);
            cells.extend(slots.filter(|&slot| is_cell(vm, container, slot)));
        }
        cells
    }
}

impl Roots {
    pub fn of(vm: &Vm, thread: Ref) -> Self {
        let mut roots = Self::default();
        let (ours, jdks): (Vec<_>, Vec<_>) = (static_fields(vm).into_iter())
            .partition(|(field, _)| vm.program.class(field.class).is_on_class_path());
        let mut held: IndexMap<Ref, Vec<FieldId>> = IndexMap::new();
        for &(field, slot) in &ours {
            roots.add(vm, thread, field, slot, Vec::new());
            let object = object_in(vm, field, slot).filter(|&it| class(vm, it).is_on_class_path());
            if let Some(object) = object {
                held.entry(object).or_default().push(field.id);
            }
        }
        for (object, holders) in held {
            for field in fields(vm, object) {
                let slot = object.field(field.offset);
                roots.add(vm, thread, field, slot, holders.clone());
            }
        }
        // Those of an object's own fields come first, and say more than the field that holds it.
        for at in (0..roots.all.len()).rev() {
            let root = &roots.all[at];
            let value = vm.heap.get(root.value_slot).as_object();
            let mut open = Vec::from_iter(value.filter(|_| root.holds_reference));
            open.extend(root.containers.iter().flat_map(|&it| references(vm, it)));
            roots.claim(vm, open, at, Part::Beyond);
        }
        for (field, slot) in jdks {
            roots.add(vm, thread, field, slot, Vec::new());
        }
        roots.add_thread(vm, thread);
        roots
    }

    /// `None` for what only the JDK keeps for itself.
    pub fn owner(&self, vm: &Vm, slot: usize) -> Option<(usize, Part)> {
        if let Some(&root) = self.by_slot.get(&slot) {
            return Some((root, Part::Own));
        }
        let (&start, &owner) = self.by_object.range(..slot).next_back()?;
        let object = Ref(start as u32);
        (vm.heap.addresses(object).contains(&slot) && is_cell(vm, object, slot)).then_some(owner)
    }

    fn add(&mut self, vm: &Vm, thread: Ref, field: &Field, slot: usize, holders: Vec<FieldId>) {
        if field.flags.is_synthetic() || (field.flags.is_final() && !field.is_reference()) {
            return;
        }
        let (at, object) = (self.all.len(), object_in(vm, field, slot));
        let is_local = |it: &Ref| {
            vm.program
                .extends(vm.heap.class_of(*it), "java/lang/ThreadLocal")
        };
        let is_atomic = |it: &Ref| class(vm, *it).name.starts_with(ATOMICS);
        let thread_local = object.filter(is_local);
        let cell = match thread_local {
            Some(local) => entry_of(vm, thread, local),
            None => object.filter(is_atomic),
        };
        let value = cell.and_then(|it| Some((it, fields(vm, it).find(|it| it.name == "value")?)));
        let (last, value_slot) = value.map_or((field, slot), |(it, of)| (of, it.field(of.offset)));
        let held = Vec::from_iter(object_in(vm, last, value_slot));
        let containers = self.claim(vm, held, at, Part::Own);
        self.push(Root {
            object: (!holders.is_empty()).then(|| Ref(slot as u32 - field.offset)),
            holders,
            value_slot,
            holds_reference: last.is_reference(),
            containers,
            thread_local,
            ..Root::new(field, slot)
        });
    }

    fn add_thread(&mut self, vm: &Vm, thread: Ref) {
        for object in [thread].into_iter().chain(follow(vm, thread, "holder")) {
            for field in fields(vm, object) {
                let is_interrupt_flag = INTERRUPT_FLAGS.contains(&field.name.as_str());
                if is_interrupt_flag || is_listed(THREAD_SETTINGS, &field.name) {
                    self.push(Root {
                        is_interrupt_flag,
                        is_of_thread: true,
                        ..Root::new(field, object.field(field.offset))
                    });
                }
            }
        }
    }

    fn push(&mut self, root: Root) {
        let at = self.all.len();
        self.by_slot.insert(root.slot, at);
        self.by_slot.entry(root.value_slot).or_insert(at);
        self.all.push(root);
    }

    /// Gives a root the objects from `open` on that can be such a part, and that no other has.
    fn claim(&mut self, vm: &Vm, mut open: Vec<Ref>, root: usize, part: Part) -> Vec<Ref> {
        let can_be_part = match part {
            Part::Own => is_container,
            Part::Beyond => may_hold_state,
        };
        let mut claimed = Vec::new();
        while let Some(object) = open.pop() {
            if can_be_part(class(vm, object))
                && let Entry::Vacant(owner) = self.by_object.entry(object.0 as usize)
            {
                owner.insert((root, part));
                claimed.push(object);
                open.extend(references(vm, object));
            }
        }
        claimed
    }
}

/// Those of the program and of the JDK's public classes, in the order of their initialisation.
fn static_fields<'p>(vm: &Vm<'p>) -> Vec<(&'p Field, usize)> {
    let (mut found, mut address) = (Vec::new(), 1);
    while address < vm.heap.size() {
        let object = Ref(address as u32);
        let class = class(vm, object);
        let is_api = class.flags.is_public() && class.name.starts_with("java");
        if vm.statics_of(class.id) == Some(object) && (class.is_on_class_path() || is_api) {
            let statics = (vm.program.fields_of(class.id)).filter(|it| it.flags.is_static());
            found.extend(statics.map(|field| (field, object.field(field.offset))));
        }
        address = vm.heap.addresses(object).end;
    }
    found
}

/// Where a thread keeps its value of a thread local, once that was used.
fn entry_of(vm: &Vm, thread: Ref, local: Ref) -> Option<Ref> {
    let maps = ["threadLocals", "inheritableThreadLocals"].map(|name| follow(vm, thread, name));
    let tables = maps.into_iter().filter_map(|it| follow(vm, it?, "table"));
    let mut entries = tables.flat_map(|table| references(vm, table));
    entries.find(|&it| follow(vm, it, "referent") == Some(local))
}

fn follow(vm: &Vm, object: Ref, field: &str) -> Option<Ref> {
    vm.field(object, field).ok()?.as_object()
}

pub fn class<'p>(vm: &Vm<'p>, object: Ref) -> &'p Class {
    vm.program.class(vm.heap.class_of(object))
}

pub fn fields<'p>(vm: &Vm<'p>, object: Ref) -> impl Iterator<Item = &'p Field> + use<'p> {
    vm.program.layout_of(vm.heap.class_of(object))
}

pub fn object_in(vm: &Vm, field: &Field, slot: usize) -> Option<Ref> {
    (vm.heap.get(slot).as_object()).filter(|_| field.is_reference())
}

fn references(vm: &Vm, object: Ref) -> Vec<Ref> {
    match class(vm, object).shape {
        Shape::Array(element) if matches!(vm.program.class(element).shape, Shape::Primitive(_)) => {
            Vec::new()
        }
        Shape::Array(_) => (vm.heap.contents(object).iter())
            .filter_map(|it| it.as_object())
            .collect(),
        _ => fields(vm, object)
            .filter_map(|field| object_in(vm, field, object.field(field.offset)))
            .collect(),
    }
}

fn is_cell(vm: &Vm, object: Ref, slot: usize) -> bool {
    let layout = &class(vm, object).layout;
    layout.get(slot - object.element(0)).is_none_or(|&field| {
        let field = vm.program.field(field);
        let is_jdks = vm.program.class(field.class).origin == Origin::Jdk;
        !(field.flags.is_final() || (is_jdks && is_listed(BOOKKEEPING, &field.name)))
    })
}
