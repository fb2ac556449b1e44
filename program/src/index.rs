//! What the class path holds: its class names, and who extends or returns whom.

use std::collections::HashMap;
use std::iter::chain;

use itertools::Itertools;
use rayon::prelude::*;

use crate::{ClassDraft, ClassId, Origin, Program, closure, layout, parse};

/// One entry of the class path, indexed on first use. Each list is sorted.
pub struct EntryIndex {
    direct_subtypes: HashMap<String, Vec<String>>,
    /// The classes with a method or field that is not private and has the key as its type.
    providers: HashMap<String, Vec<String>>,
}

impl Program {
    /// The internal name of every class on the class path, sorted within each entry.
    pub fn class_names(&self) -> Vec<String> {
        (0..self.classpath.len())
            .flat_map(|entry| self.classpath.class_names(entry))
            .collect()
    }

    /// Whether the file of this name is a resource that only ends in `.class`: it holds another
    /// class, or it holds none and lies where no Java source could put one.
    pub fn is_resource(&self, internal_name: &str) -> bool {
        let Some((_, Ok(bytes))) = self.classpath.read(&format!("{internal_name}.class")) else {
            return false;
        };
        match layout::declared_name(&bytes) {
            Some(declared) => declared != internal_name,
            None => internal_name.contains(['-', '.', ' ']),
        }
    }

    /// The proper subtypes of `class`, the nearest first. Only the entries of the class path that
    /// hold it or `near` are searched, so that a long class path costs nothing.
    pub fn subtypes(&self, class: ClassId, near: ClassId) -> Vec<ClassId> {
        self.subtypes_in(class, &self.indexes_of([class, near]))
    }

    /// The same from every entry of the class path.
    pub fn all_subtypes(&self, class: ClassId) -> Vec<ClassId> {
        self.subtypes_among(class, |_| true)
    }

    /// The same from some entries.
    pub fn subtypes_among(
        &self,
        class: ClassId,
        is_searched: impl Fn(usize) -> bool,
    ) -> Vec<ClassId> {
        let entries = (0..self.classpath.len()).filter(|&it| is_searched(it));
        self.subtypes_in(class, &entries.map(|it| self.index(it)).collect_vec())
    }

    fn subtypes_in(&self, class: ClassId, indexes: &[&EntryIndex]) -> Vec<ClassId> {
        let found = closure([class], |supertype| {
            let name = &self.class(supertype).name;
            let direct = indexes.iter().filter_map(|it| it.direct_subtypes.get(name));
            self.load_all(direct.flatten())
        });
        found.into_iter().skip(1).collect()
    }

    /// The classes with a method or field of exactly this type, searched like [`Self::subtypes`].
    pub fn providers(&self, class: ClassId, near: ClassId) -> Vec<ClassId> {
        let name = &self.class(class).name;
        let indexes = self.indexes_of([class, near]);
        let names = indexes.iter().filter_map(|index| index.providers.get(name));
        self.load_all(names.flatten()).collect()
    }

    fn indexes_of(&self, classes: [ClassId; 2]) -> Vec<&EntryIndex> {
        let entries = classes
            .iter()
            .filter_map(|&class| match self.class(class).origin {
                Origin::ClassPath(entry) => Some(entry),
                Origin::Jdk | Origin::Test | Origin::Synthetic => None,
            });
        entries.dedup().map(|entry| self.index(entry)).collect()
    }

    fn index(&self, entry: usize) -> &EntryIndex {
        // Built outside the cell: a thread that waits on rayon may be handed another caller.
        if let Some(index) = self.indexes[entry].get() {
            return index;
        }
        let index = self.build_index(entry);
        self.indexes[entry].get_or_init(|| index)
    }

    fn build_index(&self, entry: usize) -> EntryIndex {
        let outline = |name: String| {
            let bytes = self.classpath.read_from(entry, &format!("{name}.class"))?;
            let class = parse::class(&name, &bytes.ok()?, Origin::ClassPath(entry)).ok()?;
            let provided = provided_types(&class.draft).map(|it| (it.to_owned(), name.clone()));
            let supertypes = chain(class.superclass, class.interfaces).map(|it| (it, name.clone()));
            Some((supertypes.collect(), provided.collect()))
        };
        let names = self.classpath.class_names(entry).into_par_iter();
        let (supertypes, provided): (Vec<Vec<_>>, Vec<Vec<_>>) = names.filter_map(outline).unzip();
        EntryIndex {
            direct_subtypes: supertypes.into_iter().flatten().into_group_map(),
            providers: provided.into_iter().flatten().into_group_map(),
        }
    }
}

/// The classes that a class's fields hold and its methods return, each once.
fn provided_types(class: &ClassDraft) -> impl Iterator<Item = &str> {
    let fields = class.fields.iter().map(|it| (it.flags, &it.descriptor));
    let methods = class.methods.iter().map(|it| (it.flags, &it.descriptor));
    chain(fields, methods)
        .filter(|(flags, _)| !flags.is_private() && !flags.is_synthetic())
        .filter_map(|(_, descriptor)| descriptor.rsplit(')').next())
        .filter_map(|ty| ty.strip_prefix('L')?.strip_suffix(';'))
        .unique()
}
