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
    /// What each initialiser allocated, with those that it set off, in the order in which they ended.
    initialisers: Vec<Range<usize>>,
    /// The holders of the static fields of the project's own classes, by rising address.
    pub own_holders: Vec<Ref>,
    /// The classes of which an initialiser of the project made an object, and where that one ended.
    made_for_project: Stack<ClassId, usize>,
}

impl Census {
    /// Forgets what lay beyond the heap's new size.
    #[inline]
    pub fn truncate(&mut self, size: usize) {
        while self.initialisers.pop_if(|it| it.end > size).is_some() {}
        while self
            .own_holders
            .pop_if(|it| it.0 as usize >= size)
            .is_some()
        {}
        let kept = self.made_for_project.partition_point(|_, &end| end <= size);
        self.made_for_project.truncate(kept);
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
        self.initialisers.push(memory.clone());
        if is_opaque {
            while (self.opaque_memory.pop_if(|it| it.start >= memory.start)).is_some() {}
            self.opaque_memory.push(memory);
        }
    }

    /// The address from which objects belong to the path, and to no initialiser.
    pub fn path_start(&self) -> usize {
        self.initialisers.last().map_or(0, |it| it.end)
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
    /// Before the census learns of this initialiser.
    pub(super) fn note_objects_of_project(&mut self, memory: Range<usize>) {
        self.take_census();
        let census = &mut self.unstable.census;
        let first_nested = census
            .initialisers
            .partition_point(|it| it.end <= memory.start);
        let nested = &census.initialisers[first_nested..];
        let is_its = |object: &&Ref| !nested.iter().any(|it| it.contains(&(object.0 as usize)));
        let made = census.since(memory.start).iter().filter(is_its);
        for class in Vec::from_iter(made.map(|&it| self.heap.class_of(it))) {
            census.made_for_project.entry(class).or_insert(memory.end);
        }
    }

    /// Whether only the initialisers of libraries have made objects of a library's class.
    pub(super) fn has_only_constants(&self, class: ClassId) -> bool {
        let census = &self.unstable.census;
        let newest = census.instances.get(&class).and_then(|it| it.last());
        newest.is_some_and(|&it| self.is_older_than_path(it))
            && !self.is_own(class)
            && !census.made_for_project.contains_key(&class)
    }

    /// Of a class outside the JDK.
    pub(crate) fn count_objects(&mut self, class: ClassId) -> usize {
        self.take_census();
        (self.unstable.census.instances.get(&class)).map_or(0, Vec::len)
    }

    pub(crate) fn take_census(&mut self) {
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
        !is_holder && !self.is_jdk(class.id) && !self.serves_tests(class.id)
    }

    /// The object that a slot belongs to, unless it is the JDK's own.
    pub(crate) fn owner_of(&self, address: usize) -> Option<Ref> {
        let objects = &self.unstable.census.objects;
        let after = objects.partition_point(|it| (it.0 as usize) <= address);
        let object = objects[after.checked_sub(1)?];
        (address < self.heap.addresses(object).end).then_some(object)
    }
}
