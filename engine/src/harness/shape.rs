//! A state's canonical form: a digest of the shape of its heap, and the numbers that fill it.
//!
//! Objects are numbered in the order in which a walk from the roots meets them, so isomorphic heaps
//! get one digest. What class initialisers made is the same on every path, and is named by its
//! address. Boxes and strings have no identity.

use program::{ClassId, Field, Shape};
use rustc_hash::FxHashMap;
use sjvm::{HeapMark, Ref, Value, Vm};
use solver::{Sort, TermId};

/// The concrete elements of a longer array go into the digest, where they cost far less.
const MAX_ARRAY_SLOTS: usize = 64;
/// Enough for the entries of a small constant list or map.
const CONSTANT_DEPTH: usize = 3;
const CONSTANT_ELEMENTS: usize = 16;

/// Wide enough that no two shapes share one in practice.
pub type Digest = u128;

#[derive(Clone, Copy)]
pub enum Holds {
    Reference,
    Number(Sort),
}

#[derive(Clone, Copy)]
enum Tag {
    Null = 1,
    Object,
    Initial,
    Mirror,
    Text,
    Box,
    Concrete,
    Slot,
    Unstable,
    Root,
    Changed,
}

#[derive(Default)]
pub struct Shaper {
    /// Whether concrete numbers are slots too, so that a symbolic one can subsume them.
    is_symbolic: bool,
    /// Whether a digest names no address, so that it can be compared with one of another machine.
    is_portable: bool,
    lanes: [u64; 2],
    words: u64,
    /// The numbers of the last state, in canonical order.
    pub slots: Vec<TermId>,
    numbers: FxHashMap<Ref, u32>,
    met: Vec<Ref>,
    /// The objects beneath all paths, by address. Found only when a path writes to one.
    initial: Vec<Ref>,
}

impl Shaper {
    pub fn new(is_symbolic: bool) -> Self {
        Self {
            is_symbolic,
            ..Self::default()
        }
    }

    pub fn portable(is_symbolic: bool) -> Self {
        Self {
            is_portable: true,
            ..Self::new(is_symbolic)
        }
    }

    /// `base` is the heap before the first call. Each root comes with what tests can do with it.
    pub fn capture(&mut self, vm: &mut Vm, base: HeapMark, roots: &[(u64, Ref)]) -> Digest {
        let roots = roots.iter().map(|it| (it.0, Holds::Reference, it.1.into()));
        self.capture_values(vm, base, roots, true)
    }

    pub fn capture_values(
        &mut self,
        vm: &mut Vm,
        base: HeapMark,
        roots: impl IntoIterator<Item = (u64, Holds, Value)>,
        has_statics: bool,
    ) -> Digest {
        self.lanes = [0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7344];
        self.words = 0;
        self.slots.clear();
        self.numbers.clear();
        self.met.clear();
        for (role, holds, value) in roots {
            self.add(Tag::Root, role);
            self.value(vm, base, holds, value);
        }
        if has_statics {
            self.add_changed_statics(vm, base);
        }
        let mut next = 0;
        while let Some(&object) = self.met.get(next) {
            next += 1;
            self.add_contents(vm, base, object);
        }
        Digest::from(self.lanes[0]) << 64 | Digest::from(self.lanes[1])
    }

    /// That of the last digest, in the units of a runner's.
    pub fn work(&self) -> u64 {
        4 * self.words
    }

    fn add(&mut self, tag: Tag, word: u64) {
        const ODD: [u64; 2] = [0x9E37_79B9_7F4A_7C15, 0xD6E8_FEB8_6659_FD93];
        self.words += 1;
        for (lane, odd) in self.lanes.iter_mut().zip(ODD) {
            let product = u128::from(*lane ^ word) * u128::from(odd);
            *lane = (product as u64 ^ (product >> 64) as u64).wrapping_add(odd << tag as u32);
        }
    }

    /// Static fields, and all that initialisers made, where they differ from the start.
    fn add_changed_statics(&mut self, vm: &mut Vm, base: HeapMark) {
        let mut written: Vec<(usize, Value)> = vm.heap.writes_since(base).collect();
        written.sort_by_key(|write| write.0);
        written.dedup_by_key(|write| write.0);
        for (address, original) in written {
            let value = vm.heap.get(address);
            if value != original
                && let Some((owner, holds)) = self.initial_slot(vm, address)
            {
                let class = vm.program.class(vm.heap.class_of(owner));
                let place = match self.is_portable {
                    true => class.fingerprint ^ (address as u64 - u64::from(owner.0)),
                    false => address as u64,
                };
                self.add(Tag::Changed, place);
                self.value(vm, base, holds, value);
            }
        }
    }

    /// Whose a slot beneath the paths is and what it holds, unless it is only a cache of a string or a class.
    fn initial_slot(&mut self, vm: &Vm, address: usize) -> Option<(Ref, Holds)> {
        let after = |object: Ref| object.element(vm.heap.length(object).bits as usize);
        let mut next = self.initial.last().map_or(1, |&last| after(last));
        while next <= address {
            self.initial.push(Ref(next as u32));
            next = after(Ref(next as u32));
        }
        let owner = self.initial[self.initial.partition_point(|it| it.0 as usize <= address) - 1];
        let (class, offset) = (vm.heap.class_of(owner), address as u32 - owner.0);
        let field = if vm.statics_of(class) == Some(owner) {
            (vm.program.fields_of(class)).find(|it| it.flags.is_static() && it.offset == offset)
        } else if offset == 0 || vm.is_string(owner) || vm.mirrored(owner).is_some() {
            return None;
        } else if let Some(holds) = element(vm, class) {
            return Some((owner, holds));
        } else {
            (vm.program.layout_of(class)).find(|it| it.offset == offset)
        };
        Some((owner, field.map_or(Holds::Number(Sort::Long), holds)))
    }

    fn add_contents(&mut self, vm: &mut Vm, base: HeapMark, object: Ref) {
        let program = vm.program;
        let class = program.class(vm.heap.class_of(object));
        self.add(Tag::Object, class.fingerprint);
        let Some(element) = element(vm, class.id) else {
            for field in program.layout_of(class.id) {
                let value = vm.heap.get(object.field(field.offset));
                self.value(vm, base, holds(field), value);
            }
            return;
        };
        let length = vm.heap.length(object);
        self.add(Tag::Concrete, length.bits);
        self.number(vm, Sort::Int, length, false);
        for index in 0..length.bits as usize {
            let value = vm.heap.get(object.element(index));
            match element {
                Holds::Number(sort) if length.bits as usize > MAX_ARRAY_SLOTS => {
                    self.number(vm, sort, value, false);
                }
                _ => self.value(vm, base, element, value),
            }
        }
    }

    fn value(&mut self, vm: &mut Vm, base: HeapMark, holds: Holds, value: Value) {
        if let Holds::Number(sort) = holds {
            return self.number(vm, sort, value, self.is_symbolic);
        }
        if value.is_unstable() {
            self.add(Tag::Unstable, 0);
        }
        let Some(object) = value.as_object() else {
            return self.add(Tag::Null, 0);
        };
        if let Some(&number) = self.numbers.get(&object) {
            self.add(Tag::Object, number.into());
        } else if let Some((ty, number)) = vm.unboxed(object) {
            self.add(Tag::Box, ty as u64);
            self.number(vm, ty.sort(), number, self.is_symbolic);
        } else if vm.is_string(object) {
            self.add_text(vm, object);
        } else if let Some(class) = vm.mirrored(object) {
            self.add(Tag::Mirror, vm.program.class(class).fingerprint);
        } else if base.covers(object.0 as usize) && self.is_portable {
            self.add_constant(vm, object, CONSTANT_DEPTH);
        } else if base.covers(object.0 as usize) {
            self.add(Tag::Initial, object.0.into());
        } else {
            self.add(Tag::Object, self.met.len() as u64);
            self.numbers.insert(object, self.met.len() as u32);
            self.met.push(object);
        }
    }

    /// Tells constants apart without going into all that initialisers have made.
    fn add_constant(&mut self, vm: &mut Vm, object: Ref, depth: usize) {
        let (program, class) = (vm.program, vm.heap.class_of(object));
        self.add(Tag::Initial, program.class(class).fingerprint);
        let parts = match element(vm, class) {
            Some(holds) => {
                let length = (vm.heap.length(object).bits as usize).min(CONSTANT_ELEMENTS);
                Vec::from_iter((0..length).map(|it| (holds, object.element(it))))
            }
            None => Vec::from_iter(
                (program.layout_of(class)).map(|it| (holds(it), object.field(it.offset))),
            ),
        };
        for (holds, address) in parts {
            let value = vm.heap.get(address);
            match (holds, value.as_object()) {
                (Holds::Number(sort), _) => self.number(vm, sort, value, false),
                (_, Some(it)) if vm.is_string(it) => self.add_text(vm, it),
                (_, Some(it)) if depth > 0 && vm.mirrored(it).is_none() => {
                    self.add_constant(vm, it, depth - 1);
                }
                _ => {}
            }
        }
    }

    fn add_text(&mut self, vm: &mut Vm, string: Ref) {
        let chars = vm.string_chars(string).unwrap_or_default();
        self.add(Tag::Text, chars.len() as u64);
        for number in vm.string_length(string).into_iter().chain(chars) {
            self.number(vm, Sort::Int, number, false);
        }
    }

    fn number(&mut self, vm: &mut Vm, sort: Sort, value: Value, is_always_slot: bool) {
        if value.is_unstable() {
            self.add(Tag::Unstable, 1);
        } else if value.is_concrete() && !is_always_slot {
            self.add(Tag::Concrete, value.bits);
        } else {
            self.add(Tag::Slot, 0);
            self.slots.push(vm.term(sort, value));
        }
    }
}

fn holds(field: &Field) -> Holds {
    match field.descriptor.as_bytes()[0] {
        b'L' | b'[' => Holds::Reference,
        b'J' => Holds::Number(Sort::Long),
        b'F' => Holds::Number(Sort::Float),
        b'D' => Holds::Number(Sort::Double),
        _ => Holds::Number(Sort::Int),
    }
}

/// What an array of this class holds, or `None` if it is no array.
fn element(vm: &Vm, class: ClassId) -> Option<Holds> {
    let Shape::Array(element) = vm.program.class(class).shape else {
        return None;
    };
    Some(match vm.program.class(element).shape {
        Shape::Primitive(Some(primitive)) => Holds::Number(primitive.sort()),
        _ => Holds::Reference,
    })
}
