//! Objects as runs of slots in one vector, and the trail that undoes writes to them.
//!
//! An object is a header, then its fields or elements. Nothing is collected: a path is short, and
//! backtracking frees everything that it allocated at once.

use std::cell::RefCell;
use std::ops::Range;

use program::ClassId;
use smallvec::SmallVec;

use super::uses::{InputWatch, Question, Use};
use crate::{Ref, Value};

pub type Addresses = SmallVec<[u32; 4]>;

pub struct Heap {
    slots: Vec<Value>,
    /// The slots below are older than the last mark, so writes to them go on the trail.
    floor: usize,
    trail: Vec<(u32, Value)>,
    /// Reads of the slots below are logged or watched. It is the floor if either is on, else 0.
    logged_below: usize,
    logs_reads: bool,
    reads: RefCell<Vec<u32>>,
    /// If accesses are watched, those not taken yet: where the writes start on the trail, and the reads.
    watched: Option<(usize, RefCell<Addresses>)>,
    inputs: RefCell<InputWatch>,
    /// No object from here on has its class watched.
    inputs_below: usize,
    /// The heap may not grow beyond this many slots.
    pub(crate) ceiling: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct HeapMark {
    slots: usize,
    trail: usize,
    reads: usize,
}

impl Ref {
    /// The address of a field, by its offset.
    #[inline]
    pub fn field(self, offset: u32) -> usize {
        self.0 as usize + offset as usize
    }

    #[inline]
    pub fn element(self, index: usize) -> usize {
        self.0 as usize + 1 + index
    }
}

impl Heap {
    pub(crate) fn new() -> Self {
        Self {
            // Address 0 is null.
            slots: vec![Value::NULL],
            floor: 0,
            trail: Vec::new(),
            logged_below: 0,
            logs_reads: false,
            reads: RefCell::default(),
            watched: None,
            inputs: RefCell::default(),
            inputs_below: 0,
            ceiling: 0,
        }
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// A zeroed object of `length` fields or elements, or `None` if the heap is full.
    #[inline]
    pub(crate) fn allocate(&mut self, class: ClassId, length: u32) -> Option<Ref> {
        let address = self.slots.len();
        let end = address + 1 + length as usize;
        if end > self.ceiling {
            return None;
        }
        self.slots.resize(end, Value::NULL);
        self.slots[address].bits = u64::from(length) << 32 | u64::from(class.0);
        Some(Ref(address as u32))
    }

    #[inline]
    pub fn class_of(&self, object: Ref) -> ClassId {
        self.class_for(object, Question::Class)
    }

    /// The class of an object, for a caller that does no more with it than answer this question.
    #[inline]
    pub(crate) fn class_for(&self, object: Ref, question: Question) -> ClassId {
        if (object.0 as usize) < self.inputs_below {
            self.note_question(object, question);
        }
        self.peek_class(object)
    }

    /// For a shortcut that does not know its question, and leaves an input to code that does.
    #[inline]
    pub(crate) fn unwatched_class(&self, object: Ref) -> Option<ClassId> {
        (object.0 as usize >= self.inputs_below).then(|| self.peek_class(object))
    }

    /// For a caller that only looks for strings, boxes and the like, whose classes are not watched.
    #[inline]
    pub(crate) fn peek_class(&self, object: Ref) -> ClassId {
        ClassId(self.slots[object.0 as usize].bits as u32)
    }

    #[cold]
    #[inline(never)]
    fn note_question(&self, object: Ref, question: Question) {
        self.inputs.borrow_mut().note_question(object, question);
    }

    /// Starts to note the uses of these slots and of the classes of these objects. Reads must be logged.
    pub fn watch_inputs(&mut self, slots: impl Iterator<Item = usize>, objects: &[Ref]) {
        self.inputs_below = (objects.iter().map(|it| it.element(0)).max()).unwrap_or(0);
        *self.inputs.get_mut() = InputWatch {
            unread: slots.map(|it| (it, self.slots[it])).collect(),
            objects: objects.iter().copied().collect(),
            ..InputWatch::default()
        };
    }

    /// From here on, a write to a watched slot hides its first value for good.
    pub fn keep_writes(&mut self) {
        self.inputs.get_mut().lasting_writes = Some(self.trail.len());
    }

    pub(crate) fn use_count(&mut self) -> usize {
        self.inputs.get_mut().uses.len()
    }

    /// Ends the watch of inputs.
    pub fn take_uses(&mut self) -> Vec<Use> {
        self.inputs_below = 0;
        self.inputs.take().uses.into_iter().collect()
    }

    /// The number of elements or fields. An array's length may have a term.
    #[inline]
    pub fn length(&self, object: Ref) -> Value {
        let header = self.slots[object.0 as usize];
        Value {
            bits: header.bits >> 32,
            ..header
        }
    }

    /// Makes the length of a new array depend on what `length` depends on.
    pub(crate) fn tie_length(&mut self, array: Ref, length: Value) {
        self.slots[array.0 as usize].source = length.source;
    }

    #[inline]
    pub fn get(&self, address: usize) -> Value {
        self.note_read(address..address + 1);
        self.slots[address]
    }

    /// A read that is no part of what the program does, and so goes into no log.
    pub(crate) fn peek(&self, address: usize) -> Value {
        self.slots[address]
    }

    #[inline]
    pub fn set(&mut self, address: usize, value: Value) {
        let old = std::mem::replace(&mut self.slots[address], value);
        if address < self.floor {
            self.trail.push((address as u32, old));
        }
    }

    /// The addresses of the fields or elements of an object. The next object starts at their end.
    #[inline]
    pub fn addresses(&self, object: Ref) -> Range<usize> {
        object.element(0)..object.element(self.length(object).bits as usize)
    }

    /// The fields or elements of an object.
    #[inline]
    pub fn contents(&self, object: Ref) -> &[Value] {
        let range = self.addresses(object);
        self.note_read(range.clone());
        &self.slots[range]
    }

    pub fn copy(&mut self, from: usize, to: usize, count: usize) {
        self.note_read(from..from + count);
        self.remember(to..to + count);
        self.slots.copy_within(from..from + count, to);
    }

    fn remember(&mut self, range: Range<usize>) {
        if range.start < self.floor {
            self.trail
                .extend(range.map(|address| (address as u32, self.slots[address])));
        }
    }

    #[inline]
    fn note_read(&self, range: Range<usize>) {
        if range.start < self.logged_below {
            self.log(range);
        }
    }

    #[cold]
    #[inline(never)]
    fn log(&self, range: Range<usize>) {
        /// Natives may look at a large array again and again, for few steps.
        const MAX_READS: usize = 4 << 20;
        if let Some((_, recent)) = &self.watched {
            let mut recent = recent.borrow_mut();
            let room = MAX_READS.saturating_sub(recent.len());
            recent.extend(range.clone().take(room).map(|address| address as u32));
        }
        if !self.logs_reads {
            return;
        }
        let mut inputs = self.inputs.borrow_mut();
        if !inputs.unread.is_empty() {
            inputs.note_read(range.clone(), &self.slots, &self.trail);
        }
        let mut reads = self.reads.borrow_mut();
        if reads.len() < MAX_READS {
            reads.extend(range.map(|address| address as u32));
        } else if reads.last() != Some(&Self::ANY_SLOT) {
            reads.push(Self::ANY_SLOT);
        }
    }

    /// Stands at the end of a read log that was full.
    const ANY_SLOT: u32 = u32::MAX;

    /// Starts or stops the log of the reads of slots that are older than the last mark.
    #[inline]
    pub fn log_reads(&mut self, is_on: bool) {
        self.logs_reads = is_on;
        self.set_floor(self.floor);
    }

    /// Starts afresh or stops watching the accesses to those slots. Returns whether it was on.
    pub(crate) fn watch(&mut self, is_on: bool) -> bool {
        let fresh = is_on.then(|| (self.trail.len(), RefCell::default()));
        let was_on = std::mem::replace(&mut self.watched, fresh).is_some();
        self.set_floor(self.floor);
        was_on
    }

    /// The addresses that were read, and those that were written, since the last call.
    pub(crate) fn take_accesses(&mut self) -> (Addresses, Addresses) {
        let Some((first_write, reads)) = &mut self.watched else {
            return Default::default();
        };
        let writes = &self.trail[std::mem::replace(first_write, self.trail.len())..];
        let reads = std::mem::take(reads.get_mut());
        (reads, writes.iter().map(|it| it.0).collect())
    }

    /// The same, each with what it held before and whether it was written. The writes come first.
    #[inline]
    pub(crate) fn drain_accesses(&mut self, mut take: impl FnMut(u32, Value, bool)) {
        let Some((first_write, reads)) = &mut self.watched else {
            return;
        };
        for &(address, old) in &self.trail[std::mem::replace(first_write, self.trail.len())..] {
            take(address, old, true);
        }
        for address in reads.get_mut().drain(..) {
            take(address, self.slots[address as usize], false);
        }
    }

    /// Whether the log holds every read since it was started.
    #[inline]
    pub fn has_all_reads(&self) -> bool {
        self.reads.borrow().last() != Some(&Self::ANY_SLOT)
    }

    /// The addresses that were logged between two marks.
    pub fn reads_between(&self, from: HeapMark, to: HeapMark) -> std::cell::Ref<'_, [u32]> {
        std::cell::Ref::map(self.reads.borrow(), |reads| &reads[from.reads..to.reads])
    }

    /// The addresses older than `from` that were written between two marks.
    pub fn writes_between(&self, from: HeapMark, to: HeapMark) -> impl Iterator<Item = u32> {
        self.trail[from.trail..to.trail].iter().map(|write| write.0)
    }

    fn set_floor(&mut self, floor: usize) {
        self.floor = floor;
        let is_observed = self.logs_reads || self.watched.is_some();
        self.logged_below = if is_observed { floor } else { 0 };
    }

    pub(crate) fn mark(&mut self) -> HeapMark {
        self.set_floor(self.slots.len());
        HeapMark {
            slots: self.slots.len(),
            trail: self.trail.len(),
            reads: self.reads.get_mut().len(),
        }
    }

    pub(crate) fn rewind(&mut self, mark: HeapMark) {
        for (address, old) in self.trail.drain(mark.trail..).rev() {
            self.slots[address as usize] = old;
        }
        self.slots.truncate(mark.slots);
        self.reads.get_mut().truncate(mark.reads);
        self.set_floor(mark.slots);
    }

    /// How many writes can be undone.
    pub(crate) fn writes(&self) -> usize {
        self.trail.len()
    }

    /// The writes since `mark` to objects older than it: each address with the value it replaced.
    pub fn writes_since(&self, mark: HeapMark) -> impl Iterator<Item = (usize, Value)> {
        (self.trail[mark.trail..].iter())
            .map(|&(address, old)| (address as usize, old))
            .filter(move |&(address, _)| address < mark.slots)
    }

    #[inline]
    pub fn allocated_since(&self, mark: HeapMark) -> &[Value] {
        &self.slots[mark.slots..]
    }

    /// Marks the value in a slot as unstable.
    pub(crate) fn unsettle(&mut self, address: usize) {
        if !self.slots[address].is_unstable() {
            self.set(address, self.slots[address].unstable());
        }
    }
}

impl HeapMark {
    /// Whether the slot existed when the mark was made.
    #[inline]
    pub fn covers(self, address: usize) -> bool {
        address < self.slots
    }
}
