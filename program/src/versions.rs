//! Two versions of a program: which files differ, and what is called the same in both.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::{ClassId, FieldId, MethodId, Program};

/// Finds what one version has in another, by name.
#[derive(Clone, Copy)]
pub struct Counterparts<'p> {
    pub from: &'p Program,
    pub to: &'p Program,
}

impl Counterparts<'_> {
    #[must_use]
    pub fn reversed(self) -> Self {
        let Self { from, to } = self;
        Self { from: to, to: from }
    }

    pub fn class(self, class: ClassId) -> Option<ClassId> {
        self.to.load(&self.from.class(class).name).ok()
    }

    /// One that the class of the same name declares itself.
    pub fn method(self, method: MethodId) -> Option<MethodId> {
        let it = self.from.method(method);
        let found = (self.to).declared_method(self.class(it.class)?, &it.name, &it.descriptor);
        Some(found?.id)
    }

    pub fn field(self, field: FieldId) -> Option<FieldId> {
        let it = self.from.field(field);
        let mut fields = self.to.fields_of(self.class(it.class)?);
        let found = fields.find(|other| other.name == it.name && other.descriptor == it.descriptor);
        Some(found?.id)
    }

    /// The names of the classes and resources that differ, or that only one version has.
    pub fn differing_files(self) -> BTreeSet<String> {
        let (from, to) = (&self.from.classpath, &self.to.classpath);
        let names = BTreeSet::from_iter(from.files_beside(to).chain(to.files_beside(from)));
        let differs = |name: &String| self.from.resource(name) != self.to.resource(name);
        names.into_par_iter().filter(differs).collect()
    }
}
