//! The objects that the code under test can hold: all but what the initialisers of the JDK and of
//! loggers made.

use std::ops::Range;

use program::ClassId;

use crate::{Ref, Stack, Vm};

/// It is brought up to date only when it is asked for, which most paths never do.
#[derive(Default)]
pub struct Census {
    /// The address up to which the heap was read.
    scanned: usize,
    /// By rising address. The holders of static fields are among them.
    pub objects: Vec<Ref>,
    /// Those that are instances of classes outside the JDK.
    pub instances: Stack<ClassId, Vec<Ref>>,
    /// What those initialisers allocated, by rising address.
    opaque_memory: Vec<Range<usize>>,
    /// The size of the heap after each initialiser.
    initialiser_ends: Vec<usize>,
}

impl Census {
    /// Forgets what lay beyond the heap's new size.
    #[inline]
    pub fn truncate(&mut self, size: usize) {
        while self.initialiser_ends.pop_if(|end| *end > size).is_some() {}
        while self.opaque_memory.pop_if(|it| it.end > size).is_some() {}
        if self.scanned > size {
            self.scanned = size;
            let is_kept = |object: &Ref| (object.0 as usize) < size;
            self.objects.truncate(self.objects.partition_point(is_kept));
            (self.instances).truncate(self.instances.partition_point(|_, all| is_kept(&all[0])));
            for objects in self.instances.values_mut() {
                objects.truncate(objects.partition_point(is_kept));
            }
        }
    }

    pub fn note_initialiser(&mut self, memory: Range<usize>, is_opaque: bool) {
        self.initialiser_ends.push(memory.end);
        if is_opaque {
            while (self.opaque_memory.pop_if(|it| it.start >= memory.start)).is_some() {}
            self.opaque_memory.push(memory);
        }
    }

    /// The address from which objects belong to the path, and to no initialiser.
    pub fn path_start(&self) -> usize {
        self.initialiser_ends.last().copied().unwrap_or(0)
    }

    pub fn contains(&self, object: Ref) -> bool {
        (self.objects.binary_search_by_key(&object.0, |it| it.0)).is_ok()
    }

    /// The objects from an address on.
    pub fn since(&self, address: usize) -> &[Ref] {
        &self.objects[(self.objects).partition_point(|it| (it.0 as usize) < address)..]
    }
}

impl Vm<'_> {
    /// Of a class outside the JDK.
    pub(crate) fn count_objects(&mut self, class: ClassId) -> usize {
        self.take_census();
        (self.unstable.census.instances.get(&class)).map_or(0, Vec::len)
    }

    pub(super) fn take_census(&mut self) {
        // Address 0 is null.
        let mut address = self.unstable.census.scanned.max(1);
        let skipped = &self.unstable.census.opaque_memory;
        let mut next_skipped = skipped.partition_point(|it| it.end <= address);
        while address < self.heap.size() {
            let skipped = self.unstable.census.opaque_memory.get(next_skipped);
            if let Some(range) = skipped.filter(|it| it.start <= address) {
                (address, next_skipped) = (range.end, next_skipped + 1);
                continue;
            }
            let object = Ref(address as u32);
            let class = self.heap.class_of(object);
            let is_instance = self.is_instance_outside_jdk(object);
            let census = &mut self.unstable.census;
            if is_instance {
                census.instances.entry(class).or_default().push(object);
            }
            census.objects.push(object);
            address = self.heap.addresses(object).end;
        }
        self.unstable.census.scanned = address;
    }

    /// The holder of a lambda's static fields is also its one instance, if it captures nothing.
    fn is_instance_outside_jdk(&self, object: Ref) -> bool {
        let class = self.class_of(object);
        let is_holder = (class.is_on_class_path() || !class.layout.is_empty())
            && self.statics_of(class.id) == Some(object);
        !is_holder && !self.is_jdk(class.id)
    }

    /// The object that a slot belongs to, unless it is the JDK's own.
    pub(super) fn owner_of(&self, address: usize) -> Option<Ref> {
        let objects = &self.unstable.census.objects;
        let after = objects.partition_point(|it| (it.0 as usize) <= address);
        let object = objects[after.checked_sub(1)?];
        (address < self.heap.addresses(object).end).then_some(object)
    }
}
