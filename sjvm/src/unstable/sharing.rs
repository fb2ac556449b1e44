//! What a slot is part of, and whether other tests can get at it.

use indexmap::IndexSet;
use program::{Field, closure, is_listed};
use rustc_hash::FxBuildHasher;

use crate::{HeapMark, Ref, Value, Vm};

/// The objects that outlive a test, although it has made them.
pub struct Published(IndexSet<Ref, FxBuildHasher>);

impl<'p> Vm<'p> {
    pub(crate) fn field_at(&self, object: Ref, slot: usize) -> Option<&'p Field> {
        let (class, offset) = (
            self.heap.class_of(object),
            (slot - object.0 as usize) as u32,
        );
        let is_holder = self.statics_of(class) == Some(object);
        let statics = self.program.fields_of(class).filter(|_| is_holder);
        let statics = statics.filter(|it| it.flags.is_static());
        (statics.chain(self.program.layout_of(class))).find(|it| it.offset == offset)
    }

    /// Names what a slot is part of, unless it is only a cache of the JDK's.
    pub(crate) fn name_of_state(&mut self, slot: usize) -> Option<String> {
        const VIEWS: &str = "keySet values entrySet navigableKeySet descendingMap";
        self.take_census();
        let object = self.owner_of(slot)?;
        let class = self.class_of(object);
        let Some(field) = self.field_at(object, slot) else {
            return self.is_mutable(object).then(|| "an array".into());
        };
        let is_cache =
            self.is_jdk(class.id) && (!self.is_mutable(object) || is_listed(VIEWS, &field.name));
        (!is_cache).then(|| format!("{}.{}", class.java_name(), field.name))
    }

    /// Whether no test changes a slot. Arrays of bytes are mostly the text of strings.
    pub(crate) fn is_constant(&mut self, slot: usize) -> bool {
        self.name_of_state(slot).is_none()
            || self.owner_of(slot).is_some_and(|object| {
                self.heap.class_of(object) == self.known.byte_array
                    || (self.field_at(object, slot)).is_some_and(|it| it.flags.is_final())
            })
    }

    /// What the program's static state has come to lead to since a mark.
    pub(crate) fn published_since(&mut self, start: HeapMark) -> Published {
        self.take_census();
        let made_by_test = |it: Value| it.as_object().filter(|it| !start.covers(it.0 as usize));
        let stored = |(slot, _)| {
            let owner = self.owner_of(slot)?;
            let is_reference = match self.field_at(owner, slot) {
                Some(field) => field.is_reference(),
                None => self.references(owner).next().is_some(),
            };
            made_by_test(self.heap.get(slot)).filter(|_| is_reference)
        };
        let stored: IndexSet<Ref> = self.heap.writes_since(start).filter_map(stored).collect();
        Published(closure(stored, |it| {
            self.references(it).filter_map(made_by_test)
        }))
    }

    pub(crate) fn is_published(&self, published: &Published, slot: usize) -> bool {
        (self.owner_of(slot)).is_some_and(|it| published.0.contains(&it))
    }
}
