//! What a path first learns of its inputs on the heap, in order. Whoever made those inputs can then
//! try the other values and classes that would have mattered, and no more.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;
use program::{ClassId, MethodId};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{Ref, Value};

/// What code wants to know about the class of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    IsA(ClassId),
    /// Which method a call of this one runs.
    Selects(MethodId),
    /// Anything else.
    Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    /// The slot was read before it was written.
    Slot(usize),
    Class(Ref, Question),
}

#[derive(Default)]
pub(super) struct InputWatch {
    /// The slots that have not been read yet, each with its first value.
    pub unread: BTreeMap<usize, Value>,
    pub objects: FxHashSet<Ref>,
    /// Where on the trail the writes start that no condition will take back.
    pub lasting_writes: Option<usize>,
    pub uses: IndexSet<Use, FxBuildHasher>,
}

impl InputWatch {
    pub fn note_read(&mut self, range: Range<usize>, slots: &[Value], trail: &[(u32, Value)]) {
        let unchanged = self.unread.range(range).filter(|it| slots[*it.0] == *it.1);
        let lasting = self.lasting_writes.and_then(|it| trail.get(it..));
        for address in Vec::from_iter(unchanged.map(|it| *it.0)) {
            self.unread.remove(&address);
            if (lasting.into_iter().flatten()).all(|it| it.0 as usize != address) {
                self.uses.insert(Use::Slot(address));
            }
        }
    }

    pub fn note_question(&mut self, object: Ref, question: Question) {
        if self.objects.contains(&object) {
            self.uses.insert(Use::Class(object, question));
        }
    }
}
