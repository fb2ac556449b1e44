//! What the class path holds: its class names, and who extends or returns whom.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{ClassId, Origin, Program, parse};

/// One entry of the class path, indexed on first use. Each list is sorted.
#[derive(Default)]
pub struct EntryIndex {
    direct_subtypes: FxHashMap<String, Vec<String>>,
    /// The classes with a method or field that is not private and has the key as its type.
    providers: FxHashMap<String, Vec<String>>,
}

impl Program {
    /// The internal name of every class on the class path, sorted within each entry.
    pub fn class_names(&self) -> Vec<String> {
        (0..self.classpath.len())
            .flat_map(|entry| self.classpath.class_names(entry))
            .collect()
    }

    /// The proper subtypes of `class`, the nearest first. Only the entries of the class path that
    /// hold it or `near` are searched, so that a long class path costs nothing.
    pub fn subtypes(&self, class: ClassId, near: ClassId) -> Vec<ClassId> {
        let indexes = self.indexes_of([class, near]);
        let mut found = indexmap::IndexSet::from([class]);
        let mut next = 0;
        while let Some(&supertype) = found.get_index(next) {
            next += 1;
            let name = &self.class(supertype).name;
            let direct = indexes
                .iter()
                .filter_map(|index| index.direct_subtypes.get(name));
            found.extend(direct.flatten().filter_map(|name| self.load(name).ok()));
        }
        found.into_iter().skip(1).collect()
    }

    /// The classes with a method or field of exactly this type, searched like [`Self::subtypes`].
    pub fn providers(&self, class: ClassId, near: ClassId) -> Vec<ClassId> {
        let name = &self.class(class).name;
        let indexes = self.indexes_of([class, near]);
        let names = indexes.iter().filter_map(|index| index.providers.get(name));
        names
            .flatten()
            .filter_map(|name| self.load(name).ok())
            .collect()
    }

    fn indexes_of(&self, classes: [ClassId; 2]) -> Vec<&EntryIndex> {
        let mut entries: Vec<usize> = (classes.iter())
            .filter_map(|&class| match self.class(class).origin {
                Origin::ClassPath(entry) => Some(entry),
                Origin::Jdk | Origin::Synthetic => None,
            })
            .collect();
        entries.dedup();
        entries.into_iter().map(|entry| self.index(entry)).collect()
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
        let outlines: Vec<(String, Vec<String>, Vec<String>)> = (self.classpath.class_names(entry))
            .into_par_iter()
            .filter_map(|name| {
                let bytes = self
                    .classpath
                    .read_from(entry, &format!("{name}.class"))?
                    .ok()?;
                let class = parse::class(&name, &bytes, Origin::ClassPath(entry)).ok()?;
                let fields = class
                    .draft
                    .fields
                    .iter()
                    .map(|it| (it.flags, &it.descriptor));
                let methods = class
                    .draft
                    .methods
                    .iter()
                    .map(|it| (it.flags, &it.descriptor));
                let mut provided: Vec<String> = (fields.chain(methods))
                    .filter(|(flags, _)| !flags.is_private() && !flags.is_synthetic())
                    .filter_map(|(_, descriptor)| {
                        descriptor
                            .rsplit(')')
                            .next()?
                            .strip_prefix('L')?
                            .strip_suffix(';')
                    })
                    .map(String::from)
                    .collect();
                provided.sort_unstable();
                provided.dedup();
                let supertypes = class
                    .superclass
                    .into_iter()
                    .chain(class.interfaces)
                    .collect();
                Some((name, supertypes, provided))
            })
            .collect();
        let mut index = EntryIndex::default();
        for (name, supertypes, provided) in outlines {
            for supertype in supertypes {
                index
                    .direct_subtypes
                    .entry(supertype)
                    .or_default()
                    .push(name.clone());
            }
            for ty in provided {
                index.providers.entry(ty).or_default().push(name.clone());
            }
        }
        index
    }
}
