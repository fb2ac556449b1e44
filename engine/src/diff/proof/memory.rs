//! The heap and the outside world of one run: an unknown state, and what was done to it since.

use std::collections::{BTreeMap, BTreeSet};

use solver::{Primitive, Relation, Sort, TermId};

use super::algebra::Algebra;

/// An object and an index. A field has index 0, and a static one has no object.
pub type Slot = [TermId; 2];

#[derive(Clone)]
pub struct Memory {
    /// Stands for all up to the last effect that is not known.
    pub state: TermId,
    /// For each field or kind of array, the oldest first.
    stores: BTreeMap<String, Vec<(Slot, TermId)>>,
    /// The new objects, each with what made it.
    made: Vec<(String, TermId)>,
    pub initialised: BTreeSet<String>,
}

impl Memory {
    pub fn new(state: TermId) -> Self {
        let (stores, made, initialised) = Default::default();
        Self {
            state,
            stores,
            made,
            initialised,
        }
    }

    pub fn store_count(&self) -> u64 {
        self.stores.values().map(|it| it.len() as u64).sum()
    }

    fn is_new(&self, object: TermId) -> bool {
        self.made.iter().any(|it| it.1 == object)
    }

    pub fn read(&self, algebra: &mut Algebra, field: &str, slot: Slot, ty: Primitive) -> TermId {
        let mut value = match self.is_new(slot[0]) {
            true => algebra.zero(ty.sort()),
            false => algebra.apply(
                &format!("read {field}"),
                &[self.state, slot[0], slot[1]],
                ty,
            ),
        };
        for &([object, index], stored) in self.stores.get(field).into_iter().flatten() {
            if object == slot[0] || !(self.is_new(object) && self.is_new(slot[0])) {
                let is_object = algebra.terms.compare(Relation::Eq, object, slot[0]);
                let is_index = algebra.terms.compare(Relation::Eq, index, slot[1]);
                let is_slot = algebra.terms.and(is_object, is_index);
                value = algebra.terms.ite(is_slot, stored, value);
            }
        }
        value
    }

    pub fn write(&mut self, field: &str, slot: Slot, value: TermId) {
        let stores = self.stores.entry(field.into()).or_default();
        stores.retain(|it| it.0 != slot);
        stores.push((slot, value));
    }

    /// The n-th object of a class is the same in both versions, whatever else they make.
    pub fn allocate(&mut self, algebra: &mut Algebra, class: &str, length: &[TermId]) -> TermId {
        let number = self.made.iter().filter(|it| it.0 == class).count();
        let arguments = [&[self.state], length].concat();
        let object = algebra.object(&format!("new {number} {class}"), &arguments);
        self.made.push((class.into(), object));
        object
    }

    /// Takes the stores into the state. Doing that twice changes nothing.
    pub fn settle(&mut self, algebra: &mut Algebra, path: &[TermId]) {
        for (field, stores) in std::mem::take(&mut self.stores) {
            for ([object, index], value) in stores {
                let effect = format!("write {field}");
                self.advance(algebra.after(path, &effect, self.state, &[object, index, value]));
            }
        }
    }

    /// Leaves nothing but the state, as at the start.
    pub fn forget(&mut self, algebra: &mut Algebra, path: &[TermId]) {
        self.settle(algebra, path);
        // The next new object has to be another.
        if !self.made.is_empty() {
            self.advance(algebra.after(path, "go on", self.state, &[]));
        }
        self.initialised.clear();
    }

    pub fn advance(&mut self, state: TermId) {
        self.state = state;
        self.made.clear();
    }

    /// The condition on which two may differ.
    pub fn differs(&self, algebra: &mut Algebra, other: &Self) -> TermId {
        let outline = |it: &Self| {
            let counts = it.stores.iter().map(|it| (it.0.clone(), it.1.len()));
            (it.state, Vec::from_iter(counts))
        };
        if outline(self) != outline(other) {
            return algebra.terms.constant(Sort::Bool, 1);
        }
        let terms = |it: &Self| {
            let stores = it.stores.values().flatten();
            Vec::from_iter(stores.flat_map(|&([object, index], value)| [object, index, value]))
        };
        algebra.any_differs(terms(self).into_iter().zip(terms(other)))
    }
}
