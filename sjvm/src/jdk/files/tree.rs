//! The files and folders below the folder, as linked objects.

use program::OBJECT;

use super::names::{self, not_portable, outside};
use crate::jdk::once::subclass;
use crate::{Ref, Run, Value, Vm};

/// No unstable value decides on an entry, and in this package none is marked for what it might be.
const ENTRY: &str = "java/nio/file/Folder$Entry";
const NAME: usize = 0;
const PARENT: usize = 1;
/// The newest child, and from each the next older.
const FIRST: usize = 2;
const NEXT: usize = 3;
/// Null for a folder.
const CONTENT: usize = 4;
/// How often it is open.
const OPENED: usize = 5;

const MAX_MISSED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(pub Ref);

pub enum Found {
    Entry(Entry),
    /// In this folder, by this name.
    Room(Entry, String),
    NoParent,
    BelowFile,
}

impl Found {
    pub fn entry(&self) -> Option<Entry> {
        match self {
            Self::Entry(entry) => Some(*entry),
            _ => None,
        }
    }
}

pub fn new_record(vm: &mut Vm, class: &str, fields: &[&str], values: &[Value]) -> Run<Ref> {
    let record = vm.allocate_instance(subclass(vm, OBJECT, class, fields)?)?;
    for (at, &value) in values.iter().enumerate() {
        vm.heap.set(record.element(at), value);
    }
    Ok(record)
}

/// The folder, which a test gets when it first asks.
pub fn root(vm: &mut Vm) -> Run<Entry> {
    if vm.folder.is_none() {
        vm.folder = Some(Entry::new(vm, Value::NULL)?.0);
    }
    vm.folder.map(Entry).ok_or_else(|| outside(vm))
}

/// Looks up a string, a `File` or a `Path` for the program.
pub fn find(vm: &mut Vm, name: Value) -> Run<Found> {
    let name = names::locate(vm, name)?;
    let found = look_up(vm, &name)?;
    if found.entry().is_none() {
        note_missed(vm, name);
    }
    Ok(found)
}

fn note_missed(vm: &mut Vm, name: String) {
    let missed = &mut vm.events.missed_files;
    if missed.len() < MAX_MISSED && !missed.contains(&name) {
        missed.push(name);
    }
}

/// `name` is portable, or empty.
pub fn look_up(vm: &mut Vm, name: &str) -> Run<Found> {
    let mut found = Found::Entry(root(vm)?);
    for part in name.split_terminator('/') {
        let folder = match found {
            Found::Entry(it) if it.is_folder(vm) => it,
            Found::Entry(_) => return Ok(Found::BelowFile),
            _ => return Ok(Found::NoParent),
        };
        let children = folder.children(vm);
        vm.charge(1 + children.len())?;
        let mut named = children.into_iter().map(|it| (it, it.name(vm)));
        found = match named.find(|it| it.1.eq_ignore_ascii_case(part)) {
            Some((entry, name)) if name == part => Found::Entry(entry),
            Some(_) => return Err(not_portable("names that differ only in case")),
            None => Found::Room(folder, part.into()),
        };
    }
    Ok(found)
}

/// Ends the path where a change could come otherwise, or at another time, in a real run.
pub fn require_certain(vm: &Vm) -> Run<()> {
    let is_finalizer = vm.stack().last().is_some_and(|it| it.0.name == "finalize");
    match is_finalizer || vm.unstable.open.is_some() {
        true => Err(outside(vm)),
        false => Ok(()),
    }
}

impl Entry {
    fn new(vm: &mut Vm, content: Value) -> Run<Self> {
        let mut fields = ["Ljava/lang/Object;"; 6];
        fields[OPENED] = "I";
        let entry = Self(new_record(vm, ENTRY, &fields, &[])?);
        entry.set(vm, CONTENT, content);
        Ok(entry)
    }

    fn get(self, vm: &Vm, field: usize) -> Value {
        vm.heap.get(self.0.element(field))
    }

    fn set(self, vm: &mut Vm, field: usize, value: impl Into<Value>) {
        vm.heap.set(self.0.element(field), value.into());
    }

    fn link(self, vm: &Vm, field: usize) -> Option<Self> {
        self.get(vm, field).as_object().map(Self)
    }

    pub fn name(self, vm: &mut Vm) -> String {
        names::text_of(vm, self.get(vm, NAME)).unwrap_or_default()
    }

    /// From the folder, with a separator after each folder below that.
    fn path(self, vm: &mut Vm) -> String {
        let above = self.link(vm, PARENT).map(|it| it.path(vm));
        above.map_or_else(String::new, |above| above + &self.name(vm) + "/")
    }

    pub fn content(self, vm: &Vm) -> Option<Ref> {
        self.get(vm, CONTENT).as_object()
    }

    pub fn is_folder(self, vm: &Vm) -> bool {
        self.content(vm).is_none()
    }

    pub fn is_open(self, vm: &Vm) -> bool {
        self.get(vm, OPENED) != 0.into()
    }

    pub fn count_opening(self, vm: &mut Vm, change: i32) {
        let count = vm.plus(self.get(vm, OPENED), change.into());
        self.set(vm, OPENED, count);
    }

    /// The newest first.
    pub fn children(self, vm: &Vm) -> Vec<Self> {
        std::iter::successors(self.link(vm, FIRST), |it| it.link(vm, NEXT)).collect()
    }

    /// Itself and all below it.
    pub fn family(self, vm: &Vm) -> Vec<Self> {
        let below = self.children(vm).into_iter().rev();
        (std::iter::once(self).chain(below.flat_map(|it| it.family(vm)))).collect()
    }

    pub fn relative_name(self, vm: &mut Vm) -> String {
        self.path(vm).trim_end_matches('/').into()
    }

    /// The children in this world's order.
    pub fn listing(self, vm: &mut Vm) -> Run<Vec<Self>> {
        let path = self.path(vm);
        note_missed(vm, path);
        let mut children = self.children(vm);
        vm.charge(children.len())?;
        if vm.settings.world % 4 < 2 {
            children.sort_by_cached_key(|it| it.name(vm));
        }
        if vm.settings.world % 2 == 1 {
            children.reverse();
        }
        Ok(children)
    }

    /// Adds a file with this content, or with null a folder.
    pub fn create(self, vm: &mut Vm, name: &str, content: Value) -> Run<Self> {
        let child = Self::new(vm, content)?;
        self.attach(vm, name, child).map(|()| child)
    }

    fn attach(self, vm: &mut Vm, name: &str, child: Self) -> Run<()> {
        require_certain(vm)?;
        let name = vm.string_from(name)?;
        child.set(vm, NAME, name);
        child.set(vm, PARENT, self.0);
        child.set(vm, NEXT, self.get(vm, FIRST));
        self.set(vm, FIRST, child.0);
        Ok(())
    }

    pub fn detach(self, vm: &mut Vm) -> Run<()> {
        require_certain(vm)?;
        // The folder itself is an entry of one that is outside.
        let parent = self.link(vm, PARENT).ok_or_else(|| outside(vm))?;
        if self.family(vm).iter().any(|it| it.is_open(vm)) {
            return Err(not_portable("moving or deleting an open file"));
        }
        let siblings = parent.children(vm);
        match siblings.iter().find(|it| it.link(vm, NEXT) == Some(self)) {
            Some(newer) => newer.set(vm, NEXT, self.get(vm, NEXT)),
            None => parent.set(vm, FIRST, self.get(vm, NEXT)),
        }
        Ok(())
    }

    /// Deletes a file or an empty folder, and says whether it was one.
    pub fn delete(self, vm: &mut Vm) -> Run<bool> {
        let is_empty = self.link(vm, FIRST).is_none();
        is_empty
            .then(|| self.detach(vm))
            .transpose()
            .map(|it| it.is_some())
    }

    pub fn move_to(self, vm: &mut Vm, folder: Self, name: &str) -> Run<()> {
        if self.family(vm).contains(&folder) {
            return Err(not_portable("moving a folder into itself"));
        }
        self.detach(vm)?;
        folder.attach(vm, name, self)
    }
}

/// The worlds list two entries in both orders. Of more they try only some.
pub fn consult_order(vm: &mut Vm, entries: usize) {
    if entries > 2 && vm.settings.is_wary {
        vm.decide_unstably();
    }
}
