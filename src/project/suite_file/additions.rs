//! Fits a printed suite to the file that its members are to join: its names, and what it declares twice.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Edits;
use super::outline::{DIGITS, Kind, Member, Outline};
use super::{SuiteFile, printed};
use crate::suite::{ORDINALS, capitalise};

pub struct Additions {
    pub source: String,
    pub outline: Outline,
}

/// Whether the same member can serve the tests of both.
pub fn serves_as(old: &Member, new: &Member) -> bool {
    let is_same_field = new.kind == Kind::Field
        && !new.declaration.is_empty()
        && old.declaration == new.declaration;
    old.hash == new.hash || is_same_field
}

/// The annotation of a method that runs around each test.
pub fn phase(member: &Member) -> Option<&str> {
    let mut annotations = member
        .annotations
        .iter()
        .filter(|_| member.kind == Kind::Method);
    annotations
        .find(|it| it.starts_with("Before") || it.starts_with("After"))
        .map(String::as_str)
}

/// Whether two tests differ in no more than their names.
pub fn is_twin(hash: &str, other: &Member) -> bool {
    hash.get(..DIGITS) == other.hash.get(..DIGITS)
}

impl Additions {
    pub fn of(source: &str, file: &SuiteFile, removed: &BTreeSet<usize>) -> Self {
        let members = file.outline.members.iter().enumerate();
        let kept = Vec::from_iter(members.filter(|it| !removed.contains(&it.0)).map(|it| it.1));
        let new = Self::parse(source.into());
        let new = new.changed(|new, edits| new.rename(file, &kept, edits));
        match file.shares_instance() {
            true => new,
            false => new.changed(|new, edits| new.use_fields(&kept, edits)),
        }
    }

    fn parse(source: Vec<u8>) -> Self {
        Self {
            outline: printed(&source),
            source: String::from_utf8_lossy(&source).into(),
        }
    }

    fn changed(&self, change: impl FnOnce(&Self, &mut Edits)) -> Self {
        let mut edits = Edits::to(self.source.as_bytes());
        change(self, &mut edits);
        Self::parse(edits.applied())
    }

    /// Gives way to each name that means something else in the file.
    fn rename(&self, file: &SuiteFile, kept: &[&Member], edits: &mut Edits) {
        let outline = &self.outline;
        let all = kept.iter().copied().chain(&outline.members);
        let mut taken = FxHashSet::from_iter(all.map(|it| it.name.clone()));
        taken.extend(outline.names_in(&outline.body).map(String::from));
        // By name, and by whether it is a method's.
        let mut endings: FxHashMap<(&str, bool), String> = FxHashMap::default();
        for new in &outline.members {
            let is_method = new.kind != Kind::Field && new.kind != Kind::Other;
            let is_rival = |old: &&&Member| {
                old.name == new.name && (old.kind == Kind::Field) == (new.kind == Kind::Field)
            };
            if kept.iter().filter(is_rival).any(|old| !serves_as(old, new)) {
                let turns = ["other"]
                    .iter()
                    .chain(&ORDINALS[2..])
                    .filter(|_| new.kind == Kind::Test);
                let turns = turns.map(|it| format!("For{}Input", capitalise(it)));
                let mut free = turns.chain((2..).map(|it| it.to_string()));
                let ending = free.find(|it| taken.insert(format!("{}{it}", new.name)));
                endings.insert((&new.name, is_method), ending.unwrap_or_default());
            }
        }
        let is_shadowed = |new: &&super::outline::Import| {
            let mut imports = file.outline.imports.iter();
            imports.any(|it| it.simple_name() == new.simple_name() && it.name != new.name)
        };
        let shadowed = Vec::from_iter(outline.imports.iter().filter(is_shadowed));
        for import in &shadowed {
            edits.replace(import.range.clone(), "");
        }
        for it in outline
            .identifiers_in(&(outline.head.start..outline.body.end))
            .iter()
            .filter(|it| !it.is_selected)
        {
            let name = it.name.as_str();
            if let Some(ending) = endings.get(&(name, it.is_called)) {
                edits.insert(it.range.end, ending);
            } else if let Some(import) = shadowed.iter().find(|it| it.simple_name() == name) {
                edits.insert(
                    it.range.start,
                    import.name.strip_suffix(name).unwrap_or_default(),
                );
            }
        }
    }

    /// A test need not make an object that the file has in a field.
    fn use_fields(&self, kept: &[&Member], edits: &mut Edits) {
        for test in self
            .outline
            .members
            .iter()
            .filter(|it| it.kind == Kind::Test)
        {
            for pair in test.statements.windows(2) {
                if kept.iter().any(|it| it.declaration == pair[0].tokens) {
                    let rest = &self.outline.text[pair[0].range.end..];
                    edits.replace(
                        pair[0].range.start..self.source.len() - rest.trim_start().len(),
                        "",
                    );
                }
            }
        }
    }
}
