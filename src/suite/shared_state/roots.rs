//! Which static field each slot of the heap hangs from.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use program::{Class, Field, FieldId, Origin, Shape, is_listed};
use rustc_hash::FxHashMap;
use sjvm::{Ref, Vm};

/// The JDK fills or counts these when a collection is only read, or is changed and changed back.
const BOOKKEEPING: &str = "modCount keySet values entrySet navigableKeySet descendingMap \
    keySetView valuesView entrySetView threshold";
/// What a test can change of the thread that runs it. JDK 11's flag is in `stillborn`.
const INTERRUPT_FLAGS: [&str; 2] = ["interrupted", "stillborn"];
const THREAD_SETTINGS: &str = "name priority daemon contextClassLoader uncaughtExceptionHandler";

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
    pub fn is_per_thread(&self) -> bool {
        self.is_of_thread || self.thread_local.is_some()
    }

    /// The slots that can change.
    pub fn cells(&self, vm: &Vm) -> Vec<usize> {
        let is_final = vm.program.field(self.field).flags.is_final();
        let mut cells = Vec::from_iter((!is_final).then_some(self.slot));
        cells.extend((self.value_slot != self.slot).then_some(self.value_slot));
        for &container in &self.containers {
            let slots =
                (0..vm.heap.length(container).bits as usize).map(|it| container.element(it));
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
        for root in (0..roots.all.len()).rev() {
            roots.claim_beyond(vm, root);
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
        let is_inside = slot < object.element(vm.heap.length(object).bits as usize);
        (is_inside && is_cell(vm, object, slot)).then_some(owner)
    }

    fn add(&mut self, vm: &Vm, thread: Ref, field: &Field, slot: usize, holders: Vec<FieldId>) {
        if field.flags.is_synthetic() || (field.flags.is_final() && !field.is_reference()) {
            return;
        }
        let (at, object) = (self.all.len(), object_in(vm, field, slot));
        let is_a = |name| move |it: &Ref| vm.program.extends(vm.heap.class_of(*it), name);
        let thread_local = object.filter(is_a("java/lang/ThreadLocal"));
        let is_atomic = |it: &Ref| {
            class(vm, *it)
                .name
                .starts_with("java/util/concurrent/atomic/")
        };
        let cell = match thread_local {
            Some(local) => entry_of(vm, thread, local),
            None => object.filter(is_atomic),
        };
        let value = cell.and_then(|it| Some((it, fields(vm, it).find(|it| it.name == "value")?)));
        let (last, value_slot) = value.map_or((field, slot), |(it, of)| (of, it.field(of.offset)));
        let mut containers = Vec::new();
        let mut open = Vec::from_iter(object_in(vm, last, value_slot));
        while let Some(object) = open.pop() {
            if is_container(class(vm, object)) && self.claim(object, at, Part::Own) {
                containers.push(object);
                open.extend(references(vm, object));
            }
        }
        self.by_slot.insert(slot, at);
        self.by_slot.entry(value_slot).or_insert(at);
        self.all.push(Root {
            field: field.id,
            object: (!holders.is_empty()).then(|| Ref(slot as u32 - field.offset)),
            holders,
            slot,
            value_slot,
            holds_reference: last.is_reference(),
            containers,
            thread_local,
            is_interrupt_flag: false,
            is_of_thread: false,
        });
    }

    fn add_thread(&mut self, vm: &Vm, thread: Ref) {
        let holder = vm
            .field(thread, "holder")
            .ok()
            .and_then(|it| it.as_object());
        for object in [thread].into_iter().chain(holder) {
            for field in fields(vm, object) {
                let is_interrupt_flag = INTERRUPT_FLAGS.contains(&field.name.as_str());
                if is_interrupt_flag || is_listed(THREAD_SETTINGS, &field.name) {
                    let slot = object.field(field.offset);
                    self.by_slot.insert(slot, self.all.len());
                    self.all.push(Root {
                        field: field.id,
                        object: None,
                        holders: Vec::new(),
                        slot,
                        value_slot: slot,
                        holds_reference: field.is_reference(),
                        containers: Vec::new(),
                        thread_local: None,
                        is_interrupt_flag,
                        is_of_thread: true,
                    });
                }
            }
        }
    }

    fn claim(&mut self, object: Ref, root: usize, part: Part) -> bool {
        let is_new = !self.by_object.contains_key(&(object.0 as usize));
        if is_new {
            self.by_object.insert(object.0 as usize, (root, part));
        }
        is_new
    }

    fn claim_beyond(&mut self, vm: &Vm, at: usize) {
        let root = &self.all[at];

        let value = vm.heap.get(root.value_slot).as_object();
        let mut open = Vec::from_iter(value.filter(|_| root.holds_reference));
        open.extend(root.containers.iter().flat_map(|&it| references(vm, it)));
        while let Some(object) = open.pop() {
            if may_hold_state(class(vm, object)) && self.claim(object, at, Part::Beyond) {
                open.extend(references(vm, object));
            }
        }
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
        address = object.element(vm.heap.length(object).bits as usize);
    }
    found
}

/// Where a thread keeps its value of a thread local, once that was used.
fn entry_of(vm: &Vm, thread: Ref, local: Ref) -> Option<Ref> {
    let field = |object, name| vm.field(object, name).ok()?.as_object();
    let maps = ["threadLocals", "inheritableThreadLocals"].map(|name| field(thread, name));
    let tables = maps.into_iter().filter_map(|map| field(map?, "table"));
    (tables.flat_map(|table| references(vm, table)))
        .find(|&it| field(it, "referent") == Some(local))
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

fn is_container(class: &Class) -> bool {
    const VALUES: [&str; 6] = [
        "Locale",
        "logging/",
        "regex/Pattern",
        "ResourceBundle",
        "Currency",
        "concurrent/TimeUnit",
    ];
    match class.name.strip_prefix("java/util/") {
        Some(name) => !VALUES.iter().any(|it| name.starts_with(it)),
        None => {
            matches!(class.shape, Shape::Array(_)) || class.name.starts_with("java/lang/StringBu")
        }
    }
}

/// Strings, classes and the JDK's other values change only as caches do.
fn may_hold_state(class: &Class) -> bool {
    const MUTABLE: [&str; 5] = [
        "java/text/",
        "java/io/ByteArray",
        "java/io/String",
        "java/nio/Heap",
        "java/security/MessageDigest",
    ];
    class.origin != Origin::Jdk
        || is_container(class)
        || MUTABLE.iter().any(|it| class.name.starts_with(it))
}
